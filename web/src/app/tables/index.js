// #/tables, #/tables/new/TABLE?from=ANALYSIS, and #/tables/ANALYSIS with /cases or /reproduce.
import { analysisPage } from "./analysis.js";
import { homePage } from "./home.js";
import { setupPage } from "./setup.js";

export function tablesPage(element, context) {
  element.classList.add("tables");
  const [first] = context.parts;
  return (first === "new" ? setupPage : first ? analysisPage : homePage)(element, context);
}
