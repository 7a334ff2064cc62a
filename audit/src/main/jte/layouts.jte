@import dev.blindfold.audit.result.AuditResult
@import java.util.Arrays
@import java.util.List
@param List<AuditResult.Plot> plots
@param List<String> classes
<h3>The queries, laid out</h3>
<p>Each dot is a query, in the colour of its true class. Colours that gather are a leak, unless the plot used the secret.</p>
<div class="plots">
  @for(AuditResult.Plot plot : plots)
    !{Plots.Axis across = Plots.Axis.over(Arrays.stream(plot.points()).mapToDouble(point -> point[0]), 6, 294);}
    !{Plots.Axis down = Plots.Axis.over(Arrays.stream(plot.points()).mapToDouble(point -> point[1]), 6, 294);}
    <figure>
      <svg viewBox="0 0 300 300" role="img" aria-label="${plot.title()}">
        @for(int i = 0; i < plot.points().length; i++)<circle cx="${across.at(plot.points()[i][0])}" cy="${down.at(plot.points()[i][1])}" r="2" fill="${Plots.colour(plot.labels()[i])}"></circle>@endfor
      </svg>
      <figcaption>${plot.title()}</figcaption>
    </figure>
  @endfor
</div>
<p class="legend">@for(int label = 0; label < Math.min(Plots.LEGEND, classes.size()); label++)<span><i style="background:${Plots.colour(label)}"></i>${classes.get(label)}</span>@endfor${classes.size() > Plots.LEGEND ? "and more" : ""}</p>
