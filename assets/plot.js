// Moves the last traces of the lesson's Plotly chart in place. Given a new figure, Streamlit would
// mount the chart afresh, which blanks it and forgets how it was turned.
export default function ({ data }) {
  const changes = JSON.parse(new TextDecoder().decode(data));
  let waiting;
  const move = () => {
    const chart = document.querySelector(".st-key-learn_plot .js-plotly-plot");
    // Plotly is fetched only when it is first needed.
    if (!chart?.data || !window.Plotly) return (waiting = setTimeout(move, 50));
    const moving = [...chart.data.keys()].slice(-changes.x.length);
    window.Plotly.restyle(chart, changes, moving);
    // A new theme or size brings back the figure as it was sent.
    chart.removeAllListeners("plotly_react");
    chart.on("plotly_react", () => chart.data.at(-1).x.length || move());
  };
  move();
  return () => clearTimeout(waiting);
}
