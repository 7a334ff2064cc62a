<style>
:root { color-scheme: light; --ink: #1c2330; --soft: #5a6475; --line: #d9dee6; --bad: #b3261e; }
* { box-sizing: border-box; }
body { margin: 0; color: var(--ink); background: #fff; font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 62rem; margin: 0 auto; padding: 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.7rem; line-height: 1.2; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 2px solid var(--ink); }
h3 { margin: 2rem 0 .3rem; }
h4 { margin: .4rem 0; }
h3 + p, footer, small, figcaption { color: var(--soft); }
h3 + p { margin-top: 0; }
small { display: block; font-size: .78rem; font-weight: 400; }
footer { margin: 2.5rem 0; font-size: .9rem; }
figure { margin: 0; }
.opening { font-size: 1.2rem; }
.verdict { margin: .8rem 0; padding: .7rem 1rem; border-left: .4rem solid; border-radius: .2rem; }
.verdict p { margin: .2rem 0; }
.verdict ul { margin: 0; }
.leaks { border-color: var(--bad); background: #fcefee; }
.holds { border-color: #1d7043; background: #edf7f1; }
.unsure { border-color: #976400; background: #fdf6e5; }
.bad { color: var(--bad); }
.grids, .plots { display: grid; gap: 1rem 2rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 18rem), 1fr)); }
.samples { display: grid; gap: .3rem; grid-template-columns: repeat(6, minmax(0, 1fr)); font-size: .78rem; text-align: center; }
.samples span { display: block; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; font-size: .68rem; line-height: 1.2; }
.samples small { font-size: .68rem; white-space: nowrap; }
.samples img { display: block; width: 100%; aspect-ratio: 1; object-fit: contain; margin-bottom: .3rem; image-rendering: pixelated; }
.plots svg { display: block; width: 100%; max-width: 26rem; border: 1px solid var(--line); }
.legend span { display: inline-block; margin-right: 1rem; }
.legend i { display: inline-block; width: .7rem; height: .7rem; margin-right: .3rem; border-radius: 50%; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .92rem; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .6rem .35rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; white-space: nowrap; }
th:first-child, td:first-child { min-width: 11rem; max-width: 28rem; white-space: normal; }
.bar { position: relative; width: 8rem; height: .8rem; margin-top: .3rem; background: #eef0f4; }
.bar b { display: block; height: 100%; background: #5472a8; }
.bar i { position: absolute; top: -.2rem; width: 2px; height: 1.2rem; background: var(--ink); }
dt { color: var(--soft); font-size: .85rem; }
dd { margin: 0 0 .5rem; }
@media (max-width: 30rem) {
  table { font-size: .8rem; }
  th { white-space: normal; }
  th:first-child, td:first-child { min-width: 8.5rem; }
}
@media print {
  html { font-size: 12px; }
  body { font-size: 1rem; print-color-adjust: exact; }
  main { max-width: none; padding: 0; }
  h2, h3, h4, h2 + p, h3 + p { break-after: avoid; }
  .legend { break-before: avoid; }
  p, tr, figure, .sheet, .verdict { break-inside: avoid; }
  .scroll { overflow: visible; }
  th { white-space: normal; }
  th:first-child, td:first-child { min-width: 0; }
}
</style>
