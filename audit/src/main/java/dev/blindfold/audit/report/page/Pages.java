package dev.blindfold.audit.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blindfold.audit.result.AuditResult;
import dev.blindfold.audit.result.Gate;
import dev.blindfold.audit.result.SweepPoint;
import gg.jte.html.HtmlTemplateOutput;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import java.util.List;
import java.util.function.Consumer;

/** Whole pages, in UTF-8. */
// A template takes null for no interceptor, but its generated signature does not say so.
@SuppressWarnings("NullAway")
public final class Pages {
  private Pages() {}

  public static byte[] report(List<AuditResult> results, Gate gate) {
    return render(out -> JtereportGenerated.render(out, null, results, gate));
  }

  /** {@code links} has the address of each point's own report. */
  public static byte[] sweep(String setting, List<SweepPoint> points, List<String> links) {
    return render(out -> JtesweepGenerated.render(out, null, setting, points, links));
  }

  private static byte[] render(Consumer<HtmlTemplateOutput> template) {
    StringOutput page = new StringOutput();
    template.accept(new OwaspHtmlTemplateOutput(page));
    return page.toString().stripLeading().getBytes(UTF_8);
  }
}
