{% include "table.js" %}

const NONE = "\u2013";
const PAUSE = 250; // milliseconds before drawing what lies below the first screen
const page = await unpack("page");
const list = new List();
const charts = Object.fromEntries(
  ["map", "intervals", "trend"].map((name) => [name, new Chart(byId(name))]),
);
let titles, later;

const rowsOf = (question, view) => {
  const pairs = Object.entries(view.columns).map(([name, i]) => [name, question.columns[i]]);
  const { code, estimate, lower, upper, respondents, mark, ...means } = Object.fromEntries(pairs);
  return code.map((code, i) => ({
    code,
    name: view.is_by_area ? page.names[code] : code,
    within: page.within[code],
    estimate: estimate[i],
    lower: lower[i],
    upper: upper[i],
    respondents: respondents[i],
    mark: mark[i],
    raw: means.raw?.[i],
    direct: means.direct[i],
    uncalibrated: means.uncalibrated?.[i],
    place: null,
  }));
};

function tableColumns(question, first, rows) {
  const digits = { minimumFractionDigits: question.digits, maximumFractionDigits: question.digits };
  const [amounts, counts] = [new Intl.NumberFormat("en", digits), new Intl.NumberFormat("en")];
  const write = (value, format = amounts) => (value == null ? NONE : format.format(value));
  const plainly = (heading, field) => [heading, field, (row) => write(row[field])];
  const interval = (row) => (row.lower == null ? NONE : `${write(row.lower)} to ${write(row.upper)}`);
  const columns = [
    [capital(first), "name", (row) => row.name],
    plainly(question.unit ? "Estimate (%)" : "Estimate", "estimate"),
    [question.interval, "lower", interval],
    ["Respondents", "respondents", (row) => write(row.respondents, counts)],
    plainly("Raw mean", "raw"),
    ...(question.is_weighted ? [plainly("Weighted mean", "direct")] : []),
    plainly("Before calibration", "uncalibrated"),
  ];
  return columns.filter(([, field], i) => i < 3 || rows.some((row) => row[field] != null));
}

function showNation(question, view) {
  const { nation } = view;
  byId("nation").hidden = byId("national").hidden = nation.estimate == null;
  const [, estimate, interval] = tableColumns(question, "name", []).map(([, , text]) => text(nation));
  const whom = nation.name === page.everyone ? "all groups together" : nation.name;
  byId("national").textContent = estimate + question.unit;
  byId("whom").textContent = `${question.whole || "Nationally"}${view.group === page.everyone ? "" : `, ${whom}`}`;
  byId("range").textContent = `${question.interval}: ${interval}`;
  const rows = question.views
    .filter((other) => ["category", "group", "time"].every((key) => other[key] === view[key]))
    .map((other) => ({ ...other.nation, name: other.method }));
  const columns = tableColumns(question, "method", rows);
  byId("compared-headings").replaceChildren();
  for (const [heading] of columns) add(byId("compared-headings"), "th", heading).scope = "col";
  fillRows(byId("compared"), rows, columns);
  byId("compared-caption").textContent = [byId("whom").textContent, view.category, view.time]
    .filter(Boolean)
    .join(", ");
}

function trendRows(question, views, code) {
  const whole = question.whole || "Nation";
  const nation = views.map(({ nation, time }) => {
    return { ...nation, time, name: nation.name === page.everyone ? whole : `${whole}, ${nation.name}` };
  });
  const own = views.flatMap((view) => {
    const isShown = (row) => (view.is_by_area ? row.code === code : true);
    return rowsOf(question, view).filter(isShown).map((row) => ({ ...row, time: view.time }));
  });
  return [...(views[0].is_by_area ? nation : []), ...own].filter((row) => row.estimate != null);
}

const pairs = (values) => values.map((value) => [value, value]);

async function draw(choices) {
  clearTimeout(later);
  const name = choices.offer("question", "Question", page.questions);
  const number = page.questions.findIndex(([value]) => value === name);
  const question = await unpack(`question-${number}`);
  const best = question.views[0].method;
  const text = (method) => (method === best ? `${method} (recommended)` : method);
  let views = choices.narrow(question.views, "category", "Answer");
  views = choices.narrow(views, "method", "Method", { text });
  views = choices.narrow(views, "group", "Subgroup");
  const [view] = choices.narrow(views, "time", page.time, { preferred: views.at(-1).time });
  const states = view.is_by_area ? [...new Set(Object.values(page.within))].sort() : [];
  const within = choices.offer("within", "State", [["", "All"], ...pairs(states)]);
  const maps = view.is_by_area ? page.maps : [];
  const kinds = maps.map(({ kind }) => [kind, kind === "tiles" ? "Tiles" : "Outlines"]);
  const kind = choices.offer("map", "Map", kinds);

  for (const part of document.querySelectorAll("[data-question]")) {
    const { question, method = view.method } = part.dataset;
    part.hidden = question !== String(number) || method !== view.method;
  }
  const [fit, source] = view.notes;
  byId("drawn").textContent = [fit, within].filter(Boolean).join(" \u00b7 ");
  const notes = [byId("drawn").textContent, source];
  titles = { name, title: view.title, notes, trend: view.trend_notes };
  byId("asked").textContent = view.title;
  showNation(question, view);

  const rows = rowsOf(question, view).filter((row) => !within || row.within === within);
  list.show(tableColumns(question, view.noun, rows), rows);
  byId("map").parentNode.hidden = !kind;
  byId("beside").hidden = Boolean(kind);
  byId(kind ? "below" : "beside").append(byId("intervals").parentNode);
  byId("below").hidden = !kind;
  if (kind) {
    const outlines = maps.find((map) => map.kind === kind);
    const borders = within ? [outlines.borders[within]].filter(Boolean) : Object.values(outlines.borders);
    await showMap(charts.map, question.specs[kind], outlines, rows, view.ends, borders);
  }

  byId("trend").parentNode.hidden = views.length < 2;
  if (views.length > 1) {
    const areas = view.is_by_area ? rows.map((row) => [row.code, row.name]) : [];
    const code = choices.offer("area", "Beside the total", [["", "None"], ...areas], "", byId("follow"));
    charts.map.onPick = (row) => row?.code && choices.choose("area", row.code);
    await charts.trend.show(question.specs[view.trend_chart], { rows: trendRows(question, views, code) });
  }
  const [, spec] = question.ordered.find(([most]) => rows.length <= most);
  const showIntervals = () => charts.intervals.show(spec, { rows });
  charts.intervals.shown = [spec, { rows }]; // so that saving never gets the choice before
  if (kind) later = setTimeout(showIntervals, PAUSE);
  else await showIntervals();
}

for (const button of document.querySelectorAll("[data-save]")) {
  const [chart, format] = button.dataset.save.split(".");
  button.addEventListener("click", () => {
    const notes = chart === "trend" ? titles.trend : titles.notes;
    charts[chart].save(format, `${titles.name}_${chart}`, titles.title, notes);
  });
}
for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const text = button.parentNode.previousElementSibling;
    getSelection().selectAllChildren(text);
    await navigator.clipboard?.writeText(text.innerText);
  });
}
new Choices(draw);
