@import gg.jte.Content
@import java.util.List
@param List<String> head
@param Content rows
<div class="scroll">
  <table>
    <thead><tr>@for(String title : head)<th>${title}</th>@endfor</tr></thead>
    <tbody>${rows}</tbody>
  </table>
</div>
