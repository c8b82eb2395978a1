// Carries Make's requests and replies. Streamlit sends a component's code along with each reply,
// so this small one spares every camera frame the weight of the page's own.
export default function ({ data, parentElement, setStateValue }) {
  const line = parentElement.querySelector(".cl-make-line");
  line.send = (request) => setStateValue("request", JSON.stringify(request));
  document.dispatchEvent(new CustomEvent("classlab-make-reply", { detail: JSON.parse(new TextDecoder().decode(data)) }));
}
