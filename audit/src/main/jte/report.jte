@import dev.blindfold.audit.result.AuditResult
@import dev.blindfold.audit.result.Gate
@import java.util.List
@param List<AuditResult> results
@param Gate gate
@template.page(title = "Blindfold audit", body = @`
  <h1>What the server can learn</h1>
  <p class="opening">${String.join(" ", Opening.of(results))}</p>
  @for(AuditResult result : results)
    !{List<String> failures = gate.failures(result);}
    <div class="verdict ${result.leaks() || !failures.isEmpty() ? "leaks" : result.isVerdict() ? "holds" : "unsure"}">
      <small>${Cells.title(result)}${result.model().equals(result.data()) ? "" : " on " + result.data()}</small>
      <p>${result.verdict()}</p>
      @if(!gate.equals(Gate.NONE))
        <b>${failures.isEmpty() ? "The release gate passed." : "The release gate failed:"}</b>
        <ul>@for(String failure : failures)<li>${failure}</li>@endfor</ul>
      @endif
    </div>
  @endfor
  <p class="caveat"><b>A failed attack proves nothing.</b> A better one may succeed tomorrow. An attack that works
    is proof of a leak; only a scheme's own argument can show that there is none.</p>
  <h2>In figures</h2>
  <p>For each goal, the strongest attack is chosen on a third of the private inputs, and its figures here and above are from the
    others.</p>
  @template.table(head = Cells.head("", results.stream().map(Cells::title).toList()), rows = @`
    @for(Measure<AuditResult> measure : Measure.summing(results))
      <tr>
        <td>${measure.title()}</td>
        @for(AuditResult result : results)<td>@template.score(measure.score().apply(result))</td>@endfor
      </tr>
    @endfor
  `)
  @if(results.size() > 1)
    @template.comparison(results)
  @endif
  @for(AuditResult result : results)
    @template.model(result)
  @endfor
  <footer>Small ranges are 95% intervals. An attack beats the blind one at p &lt; 0.001, corrected for the number of
    attacks. This page may show some of the private inputs, so share it as you would share them.</footer>
`)
