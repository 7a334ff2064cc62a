@import dev.blindfold.audit.result.Finding
@param Finding attack
@param Finding.Pick pick
@param String title
@param String note
<div class="sheet">
  <h4>${title}@if(!note.isEmpty())<small>${note}</small>@endif</h4>
  <div class="samples">
    @for(Finding.Sample sample : attack.samples(pick))
      <figure>
        <img alt="Original" src="${Cells.source(sample.original())}">
        <img alt="What the server saw" src="${Cells.source(sample.seen())}">
        <img alt="Recovered" src="${Cells.source(sample.recovered())}">
        <figcaption><small>${Cells.format("%.1f dB", sample.psnr())}</small>@for(String word : sample.label().split(" ", 3))<span title="${sample.label()}">${word}</span>@endfor</figcaption>
      </figure>
    @endfor
  </div>
</div>
