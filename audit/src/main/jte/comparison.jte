@import dev.blindfold.audit.result.AuditResult
@import dev.blindfold.audit.result.Finding
@import java.util.List
@param List<AuditResult> results
@if(results.stream().anyMatch(result -> result.onFixedInputs().isPresent()))
  <h2>Side by side</h2>
  <p>From the top: the original, what the server saw, and what it made of that. These inputs were drawn before any
    attack ran, and are the same for everything that was audited on the same data.</p>
  <div class="grids">
    @for(AuditResult result : results)
      @for(Finding attack : result.onFixedInputs().stream().toList())
        @template.samples(attack, Finding.Pick.FIXED, Cells.title(result), attack.heading())
      @endfor
    @endfor
  </div>
@endif
