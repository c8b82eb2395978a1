// Carries the requests and replies of Play and Make. Streamlit sends a component's code along with
// each reply, so this small one spares every frame the weight of the page's own.
export default function ({ data, parentElement, setStateValue }) {
  const line = parentElement.querySelector(".cl-line");
  line.send = (request) => setStateValue("request", JSON.stringify(request));
  document.dispatchEvent(new CustomEvent("classlab-reply", { detail: JSON.parse(new TextDecoder().decode(data)) }));
}
