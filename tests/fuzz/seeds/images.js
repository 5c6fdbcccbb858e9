import { PICTURES } from "../../images/support.js";

export default PICTURES.map(({ bytes }) => bytes);
