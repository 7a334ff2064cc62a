@import gg.jte.Content
@param String title
@param Content body
<%-- The policy lets a page load nothing and run nothing. --%>
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
  <link rel="icon" href="data:,">
  <title>${title}</title>
  @template.style()
</head>
<body>
<main>
${body}
</main>
</body>
</html>
