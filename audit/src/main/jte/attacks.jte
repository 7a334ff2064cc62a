@import dev.blindfold.audit.result.AuditResult
@import dev.blindfold.audit.result.Finding
@import java.util.List
@param AuditResult result
@param Finding.Goal goal
@param String title
@param String note
@if(!result.attacks(goal).isEmpty())
  !{List<Measure<Finding>> measures = Measure.of(goal);}
  !{boolean hasBar = goal == Finding.Goal.LABEL || goal == Finding.Goal.SENSITIVE;}
  <h3>${title}</h3>
  <p>${note}</p>
  <div class="scroll">
    <table>
      <thead>
        <tr>
          <th>Attack and budget</th><th>Beats blind</th>
          @for(int i = 0; i < measures.size(); i++)<th>${measures.get(i).title()}</th>@if(hasBar && i == 0)<th></th>@endif@endfor
        </tr>
      </thead>
      <tbody>
        @for(Finding attack : result.attacks(goal))
          <tr>
            <td>${attack.heading()}<small>${attack.budget()}${Cells.format("; %.1f s", attack.seconds())}${Cells.format("; scored on %,d", attack.count())}</small></td>
            @if(result.succeeds(attack))
              <td><b class="bad">Yes</b><small>p &lt; 0.001</small></td>
            @else
              <td>No<small>${Cells.format("p = %.2g", result.correctedP(attack))}</small></td>
            @endif
            @for(int i = 0; i < measures.size(); i++)
              <td>@template.score(measures.get(i).score().apply(attack))</td>
              @if(hasBar && i == 0)
                <td><div class="bar"><b style="width:${Math.round(100 * attack.mainScore().value())}%"></b><i style="left:${Math.round(100 * attack.baseline())}%"></i></div></td>
              @endif
            @endfor
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
@endif
