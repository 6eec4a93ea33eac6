// A table's visible rows as a grid. A merged cell's text is in each place that it covers.
(table) => {
  if (!table.rows) return null;
  const rows = [...table.rows].filter((row) => row.checkVisibility());
  const grid = rows.map(() => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of [...row.cells].filter((each) => each.checkVisibility())) {
      while (grid[top][left] !== undefined) left++;
      const right = left + Math.min(cell.colSpan, 64);
      for (const covered of grid.slice(top, top + (cell.rowSpan || rows.length))) {
        for (let place = left; place < right; place++) covered[place] = cell.innerText;
      }
    }
  });
  const isHeading = (row) => [...row.cells].every((cell) => cell.tagName === "TH");
  const firstData = rows.findIndex((row) => !isHeading(row));
  return {
    headings: Math.max(1, firstData < 0 ? rows.length : firstData),
    grid: grid.map((row) => Array.from(row, (text) => text ?? "")),
  };
}
