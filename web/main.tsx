import { render } from "preact";
import "uplot/dist/uPlot.min.css";
import { App } from "./parts/app.js";
import { openServed } from "./state/session.js";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/tensor.css";
import "./styles/overview.css";
import "./styles/views.css";
import "./styles/heatmap.css";
import "./styles/bytes.css";
import "./styles/narrow.css";

render(<App />, document.body);
// `tensorproto view FILE` prints an address with this parameter.
if (new URLSearchParams(location.search).has("file")) void openServed();
