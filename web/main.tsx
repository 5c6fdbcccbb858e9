import { render } from "preact";
import "uplot/dist/uPlot.min.css";
import { App } from "./pages/app.js";
import { followAddress } from "./state/address.js";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/tensor.css";
import "./styles/overview.css";
import "./styles/views.css";
import "./styles/heatmap.css";
import "./styles/bytes.css";
import "./styles/narrow.css";

render(<App />, document.body);
followAddress();
