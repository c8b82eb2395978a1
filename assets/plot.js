// Moves the last traces of the lesson's Plotly chart in place. Given a new figure, Streamlit would
// mount the chart afresh, which blanks it and forgets how it was turned.
let retry;

function movePlot(moves) {
  clearTimeout(retry);
  if (!moves) return;
  const chart = document.querySelector(".st-key-learn_plot .js-plotly-plot");
  // Plotly is fetched only when it is first needed.
  if (!chart?.data || !window.Plotly) return void (retry = setTimeout(movePlot, 50, moves));
  if (chart.moves === moves && chart.data.at(-1).x.length) return;
  chart.moves = moves;
  window.Plotly.restyle(chart, moves, [...chart.data.keys()].slice(-moves.x.length));
  // A new theme or size brings back the figure as it was sent.
  chart.removeAllListeners("plotly_react");
  chart.on("plotly_react", () => movePlot(moves));
}

