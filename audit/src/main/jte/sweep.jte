@import dev.blindfold.audit.result.SweepPoint
@import java.util.List
@param String setting
@param List<SweepPoint> points
@param List<String> links
@template.page(title = "Blindfold sweep", body = @`
  <h1>Accuracy against leakage, by ${setting}</h1>
  <p>Up and to the left is better. Leakage is that of the strongest attack that was run, and a failed attack proves
    nothing.</p>
  <div class="plots">
    @if(points.stream().allMatch(point -> point.psnrDb() != null))
      @template.tradeoff(points, "Median PSNR of rebuilt images, dB", SweepPoint::psnrDb)
    @endif
    @if(points.stream().allMatch(point -> point.labelAccuracy() != null))
      @template.tradeoff(points, "Labels read, %", point -> 100 * point.labelAccuracy())
    @endif
  </div>
  @template.table(head = Cells.head(setting, SweepPoint.COLUMNS), rows = @`
    @for(int i = 0; i < points.size(); i++)
      <tr>
        <td><a href="${links.get(i)}">${points.get(i).value()}</a></td>
        @for(String cell : points.get(i).cells())<td>${cell}</td>@endfor
      </tr>
    @endfor
  `)
  <p>An attacker who sees nothing reads ${Cells.format("%.1f%%", 100 * points.getFirst().labelBaseline())} of labels,
    and gets ${Cells.format("%.1f dB", points.getFirst().psnrBaselineDb())}.</p>
`)
