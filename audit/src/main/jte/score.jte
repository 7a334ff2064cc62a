@param Cells.Score score
${score.value()}@if(!score.range().isEmpty())<small>${score.range()}</small>@endif
