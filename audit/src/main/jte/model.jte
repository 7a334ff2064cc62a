@import dev.blindfold.audit.result.AuditResult
@import dev.blindfold.audit.result.Finding
@import dev.blindfold.core.model.Provenance
@import java.util.List
@param AuditResult result
<section>
  <h2>${Cells.title(result)}</h2>
  @if(result.hasInputs() && !result.images().samples().isEmpty())
    <h3>What the server recovered</h3>
    <p>By the strongest attack on inputs: ${result.images().heading()}. From the top: the original, what the server
      saw, and what it made of that.</p>
    <div class="grids">
      @template.samples(result.images(), Finding.Pick.BEST, "Best recovered", "")
      @template.samples(result.images(), Finding.Pick.MEDIAN, "Around the median", "")
    </div>
  @endif
  @template.controls(result)
  @template.attacks(result, Finding.Goal.LABEL, "Reading the label", "The mark on each bar is the blind attacker's accuracy.")
  @if(result.sensitive() != null)
    @template.attacks(result, Finding.Goal.SENSITIVE, "Reading " + result.sensitive().name(), "Its values are " + String.join(", ", result.sensitive().values()) + ". Knowing the label alone gives " + Cells.main(result.sensitive().fromLabel()).value() + ", and knowing nothing " + Cells.main(result.sensitive().blind()).value() + ".")
  @endif
  @template.attacks(result, Finding.Goal.IMAGE, "Rebuilding the input", "Above 30 dB a copy is hard to tell from its original. Recognised is how often a classifier of clean images names the right class for the copy.")
  @template.attacks(result, Finding.Goal.KEY, "Naming the private key", "The key says which of the server's answers is the real one.")
  @template.attacks(result, Finding.Goal.LINK, "Linking two queries of one input", "Guessing has an AUC of 0.5.")
  @template.attacks(result, Finding.Goal.CLUSTER, "Grouping without labels", "Random groups score 0, and the true classes 1.")
  @if(!result.simulated().isEmpty())
    <h3>If it were trained across the wire</h3>
    <p>A deployed model sends no gradients, so these count towards no verdict.</p>
    @template.table(head = List.of("Attack and budget", "Score", "Blind"), rows = @`
      @for(Finding attack : result.simulated())
        <tr>
          <td>${attack.heading()}<small>${attack.budget()}</small></td>
          <td>@template.score(Cells.main(attack))</td>
          <td>@template.score(Cells.baseline(attack))</td>
        </tr>
      @endfor
    `)
  @endif
  @for(AuditResult.Table table : result.tables())
    <h3>${table.title()}</h3>
    @template.table(head = Cells.head("", table.columns()), rows = @`
      @for(var row : table.rows().entrySet())
        <tr><td>${row.getKey()}</td>@for(double value : row.getValue())<td>${Cells.format(value < 10 ? "%.3f" : "%.1f", value)}</td>@endfor</tr>
      @endfor
    `)
  @endfor
  @if(!result.plots().isEmpty())
    @template.layouts(result.plots(), result.classes())
  @endif
  <h3>Attacks that could not run</h3>
  @if(result.notRun().isEmpty())
    <p>None.</p>
  @else
    <ul>@for(AuditResult.NotRun attack : result.notRun())<li>${attack.attack()}: ${attack.reason()}</li>@endfor</ul>
  @endif
  <h3>What was audited</h3>
  <dl>
    <dt>Checksum of the ${result.kind().toString()}</dt><dd>${result.checksum()}</dd>
    <dt>Data</dt><dd>${result.data()}</dd>
    <dt>Data checksum</dt><dd>${result.dataSha256()}</dd>
    <dt>Private inputs</dt>@for(String line : result.scored().lines())<dd>${line}</dd>@endfor
    <dt>Classes</dt><dd>${String.join(", ", result.classes())}</dd>
    <dt>Effort</dt><dd>${result.effort().toString()}</dd>
    <dt>Blindfold</dt><dd>${Provenance.blindfoldVersion()}</dd>
  </dl>
</section>
