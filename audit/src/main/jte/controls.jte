@import dev.blindfold.audit.result.AuditResult
@import dev.blindfold.audit.result.Finding
@import java.util.List
@param AuditResult result
!{Finding sighted = result.sighted().getFirst();}
!{AuditResult.Utility utility = result.utility();}
<h3>Controls</h3>
<p>Attacks are read against these.@if(utility != null && utility.accuracy() != null) If the device's network is about as accurate alone as the model is, the server's work buys no accuracy.@endif</p>
@template.table(head = result.hasInputs() ? List.of("Control", "Accuracy", "Median PSNR") : List.of("Control", "Accuracy"), rows = @`
  <tr>
    <td>Attacker who sees nothing: the larger class${result.hasInputs() ? ", the mean input" : ""}</td>
    @for(Finding blind : result.blind())<td>@template.score(Cells.main(blind))</td>@endfor
  </tr>
  <tr>
    <td>Attacker who sees the ${result.hasInputs() ? "input" : "label"}<small>${sighted.budget()}</small></td>
    @for(Finding seeing : result.sighted())<td>@template.score(Cells.main(seeing))</td>@endfor
  </tr>
  @for(Finding control : result.controlObservers())
    <tr>
      <td>${control.heading()}<small>must succeed, and is no leak; ${control.budget()}</small></td>
      @for(Finding.Goal goal : List.of(Finding.Goal.LABEL, Finding.Goal.IMAGE))
        <td>@if(control.goal() == goal)@template.score(Cells.main(control))@endif</td>
      @endfor
    </tr>
  @endfor
  @if(utility != null && utility.accuracy() != null)
    <tr><td>The model, with its server</td><td>@template.score(Cells.percent(utility.accuracy()))</td><td></td></tr>
    <tr>
      <td>${utility.deviceAlone().attack()}<small>${utility.deviceAlone().budget()}</small></td>
      <td>@template.score(Cells.main(utility.deviceAlone()))</td><td></td>
    </tr>
  @endif
`)
@if(utility != null && utility.reportsXyz())
  <h3>X, Y and Z</h3>
  <p>A defence should keep Y near X and far above Z. But the server can read the label whatever Z is.</p>
  @template.table(head = List.of("Accuracy of", "Score"), rows = @`
    <tr><td>X: a classifier with no defence<small>${sighted.budget()}</small></td><td>@template.score(Cells.main(sighted))</td></tr>
    <tr><td>Y: this model</td><td>@template.score(Cells.percent(result.accuracy()))</td></tr>
    <tr>
      <td>Z: the classifier with no defence, on the most telling reconstructions</td>
      <td>@template.score(Cells.percent(result.recognised()))</td>
    </tr>
  `)
@endif
