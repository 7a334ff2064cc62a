@import dev.blindfold.audit.result.SweepPoint
@import java.util.List
@import java.util.function.ToDoubleFunction
@param List<SweepPoint> points
@param String title
@param ToDoubleFunction<SweepPoint> leak
!{Plots.Axis across = Plots.Axis.over(points.stream().mapToDouble(leak), 54, 262);}
!{Plots.Axis up = Plots.Axis.over(points.stream().mapToDouble(point -> 100 * point.accuracy()), 245, 27);}
<figure>
  <svg viewBox="0 0 300 300" role="img" aria-label="Accuracy, % against ${title}" font-size="10">
    <path d="M44 12V256H290" fill="none" stroke="#5a6475"></path>
    <text x="167" y="290" text-anchor="middle">${title}</text>
    <text x="4" y="10" text-anchor="start">Accuracy, %</text>
    @for(double end : List.of(across.least(), across.most()))
      <text x="${across.at(end)}" y="270" text-anchor="middle">${Cells.format("%.1f", end)}</text>
    @endfor
    @for(double end : List.of(up.least(), up.most()))
      <text x="40" y="${up.at(end) + 4}" text-anchor="end">${Cells.format("%.1f", end)}</text>
    @endfor
    @for(int i = 0; i < points.size(); i++)
      !{long x = across.at(leak.applyAsDouble(points.get(i)));}
      !{long y = up.at(100 * points.get(i).accuracy());}
      <circle cx="${x}" cy="${y}" r="4" fill="${Plots.colour(i)}"></circle>
      <text x="${x + 7}" y="${y + 4}" text-anchor="start">${points.get(i).value()}</text>
    @endfor
  </svg>
</figure>
