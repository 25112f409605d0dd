// Draws each element with data-chart; chart.go describes the data.
"use strict";
{
  const locale = document.documentElement.lang;
  const compact = new Intl.NumberFormat(locale, { notation: "compact", maximumSignificantDigits: 4 });
  const exact = new Intl.NumberFormat(locale, { maximumFractionDigits: 8 });
  const plots = new Map();
  // zooms holds the span that was dragged out on each chart, by its label, for when a refresh replaces it.
  const zooms = new Map();

  const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

  // A canvas cannot read the stylesheet, so each colour is taken from an element that has it.
  function colour(box, className) {
    const probe = box.appendChild(element("i", className, ""));
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  }

  // columns puts the lines on one time axis; a value holds until the next.
  function columns({ lines, until }) {
    // A line ends at its last value, so that is repeated just before each gap.
    const ends = lines.flatMap(({ at, values }) => at.filter((_, i) => values[i] === null && values[i - 1] != null).map((time) => time - 0.001));
    const times = [...new Set([...lines.flatMap((line) => line.at), ...ends, until])].sort((a, b) => a - b);
    return [times, ...lines.map(({ at, values }) => {
      let i = -1;
      return times.map((time) => {
        while (at[i + 1] <= time) i++;
        return values[i] ?? null;
      });
    })];
  }

  // drawDots shows the spells that are too short to be seen as a line.
  function drawDots(plot, { lines, until }) {
    const { ctx, bbox } = plot;
    const radius = 2.5 * devicePixelRatio;
    const x = (time) => plot.valToPos(time, "x", true);
    ctx.save();
    lines.forEach(({ at, values }, line) => {
      ctx.fillStyle = plot.series[line + 1].stroke();
      let began;
      values.forEach((value, i) => {
        if (values[i - 1] == null) began = x(at[i]);
        if (value === null || values[i + 1] != null) return;
        const inSight = began >= bbox.left - 1 && began <= bbox.left + bbox.width + 1;
        if (!inSight || x(at[i + 1] ?? until) - began > 2 * radius) return;
        ctx.beginPath();
        ctx.arc(began, plot.valToPos(value, "y", true), radius, 0, 2 * Math.PI);
        ctx.fill();
      });
    });
    ctx.restore();
  }

  function drawMarkers(plot, markers, fill) {
    const { ctx, bbox } = plot;
    const size = 4 * devicePixelRatio;
    const base = bbox.top + bbox.height;
    ctx.save();
    ctx.fillStyle = fill;
    ctx.beginPath();
    for (const { at } of markers) {
      const x = plot.valToPos(at, "x", true);
      if (x < bbox.left || x > bbox.left + bbox.width) continue;
      ctx.moveTo(x - size, base);
      ctx.lineTo(x, base - 1.6 * size);
      ctx.lineTo(x + size, base);
    }
    ctx.fill();
    ctx.restore();
  }

  function showTip(plot, tip, chart, moment) {
    const { left } = plot.cursor;
    if ((tip.hidden = !(left >= 0))) return;
    const time = plot.posToVal(left, "x");
    const column = plot.data[0].findLastIndex((at) => at <= time);
    const values = chart.lines.map((line, i) => ({ line, i, value: plot.data[i + 1][column] })).filter(({ value }) => value != null);
    const near = chart.markers.filter(({ at }) => Math.abs(plot.valToPos(at, "x") - left) < 6);
    tip.replaceChildren(
      element("div", "muted", moment.format(time * 1000)),
      ...values.sort((a, b) => a.value - b.value).map(({ line, i, value }) => {
        const row = element("div", "", "");
        row.append(element("i", `swatch line${i}`, ""), element("b", "", exact.format(value)), " ", line.name);
        return row;
      }),
      ...near.slice(0, 3).map(({ text }) => element("div", "muted", text)),
    );
    tip.style.left = `${Math.max(-40, left > plot.over.clientWidth / 2 ? left - tip.offsetWidth - 10 : left + 10)}px`;
  }

  function noteZoom(plot, box) {
    const { left, width } = plot.select;
    if (width > 0) zooms.set(box.ariaLabel, { min: plot.posToVal(left, "x"), max: plot.posToVal(left + width, "x") });
  }

  function draw(box) {
    const chart = JSON.parse(box.dataset.chart);
    const format = (options) => new Intl.DateTimeFormat(locale, { timeZone: chart.zone, hourCycle: "h23", ...options });
    const day = { month: "short", day: "numeric" };
    const clock = { hour: "2-digit", minute: "2-digit" };
    const [asDay, asClock, asSecond, asMoment] = [day, clock, { ...clock, second: "2-digit" }, { ...day, ...clock }].map(format);
    const axis = { stroke: colour(box, "muted"), font: "11px system-ui, sans-serif", ticks: { show: false }, gap: 5 };
    const marker = colour(box, "marker");
    const tip = Object.assign(element("div", "tip", ""), { hidden: true });
    const plot = new uPlot({
      width: box.clientWidth,
      height: box.clientHeight,
      padding: [8, 16, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false } },
      tzDate: (time) => uPlot.tzDate(new Date(time * 1000), chart.zone),
      scales: {
        y: chart.ranks
          ? { dir: -1, range: (_, __, worst) => [0.5, Math.max(worst, 5) + 0.5] }
          : { range: (_, low, high) => { const room = (high - low || Math.abs(high) / 10 || 1) * 0.15; return [low >= 0 ? Math.max(low - room, 0) : low - room, high + room]; } },
      },
      axes: [
        { ...axis, size: 22, space: 62, grid: { show: false }, values: (_, times, __, ___, step) => times.map((time) => {
          const text = (step < 60 ? asSecond : asClock).format(time * 1000);
          return step >= 86400 || text === "00:00" ? asDay.format(time * 1000) : text;
        }) },
        { ...axis, size: chart.ranks ? 28 : 50, space: 26, grid: { stroke: colour(box, "grid"), width: 1 },
          values: (_, values) => values.map((value) => (Math.abs(value) < 1e5 ? exact : compact).format(value)),
          ...(chart.ranks && { splits: (_, __, ___, worst) => {
            const step = [1, 2, 5, 10, 20, 50, 100].find((size) => worst / size <= 6) ?? Math.ceil(worst / 6);
            return [...new Set([1, ...Array.from({ length: worst / step }, (_, i) => (i + 1) * step)])];
          } }) },
      ],
      series: [{}, ...chart.lines.map((_, i) => ({
        stroke: colour(box, `line${i}`),
        fill: chart.ranks || chart.lines.length > 1 ? undefined : colour(box, "wash"),
        width: 1.6,
        points: { show: false },
        paths: uPlot.paths.stepped({ align: 1 }),
      }))],
      hooks: {
        draw: [(plot) => drawDots(plot, chart), (plot) => drawMarkers(plot, chart.markers, marker)],
        setCursor: [(plot) => showTip(plot, tip, chart, asMoment)],
        setSelect: [(plot) => noteZoom(plot, box)],
      },
    }, columns(chart), box);
    plot.over.append(tip);
    plot.over.addEventListener("dblclick", () => zooms.delete(box.ariaLabel));
    if (zooms.has(box.ariaLabel)) plot.setScale("x", zooms.get(box.ariaLabel));
    plots.set(box, plot);
  }

  function drawAll(anew) {
    for (const [box, plot] of plots) {
      if (anew || !box.isConnected) {
        plot.destroy();
        plots.delete(box);
      }
    }
    for (const box of document.querySelectorAll("[data-chart]")) if (!plots.has(box)) draw(box);
  }

  drawAll();
  addEventListener("refreshed", () => drawAll());
  addEventListener("resize", () => plots.forEach((plot, box) => plot.setSize({ width: box.clientWidth, height: box.clientHeight })));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(true));
}
