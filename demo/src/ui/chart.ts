import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { element } from './dom';
import { type Colour, note, swatch } from './widgets';

export interface Series {
  label: string;
  colour: Colour;
  /** A null leaves a gap. */
  values: (number | null)[];
  /** A line to compare with, which is dashed and has no dots. */
  isReference?: boolean;
}

export interface Chart {
  /** Read out in place of the picture. */
  description: string;
  /** Always logarithmic. */
  x: Pick<Axis, 'format'> & { label: string; values: number[] };
  y: Axis;
  series: Series[];
  /** A labelled vertical line. */
  marker?: { x: number; label: string };
}

interface Axis {
  log?: boolean;
  format(value: number): string;
}

const HEIGHT = 240;
const LABEL_WIDTH = 32;
/** The part of a chart's width that lies outside its first and last points. */
const MARGINS = 100;

/** Draws a chart while it is in the page, and follows its width and the colour scheme. */
class ChartElement extends HTMLElement {
  readonly #chart: Chart;
  #plot: uPlot | undefined;
  readonly #scheme = matchMedia('(prefers-color-scheme: dark)');
  readonly #observer = new ResizeObserver(() => this.#draw());

  constructor(chart: Chart) {
    super();
    this.#chart = chart;
  }

  connectedCallback() {
    this.setAttribute('role', 'img');
    this.setAttribute('aria-label', this.#chart.description);
    Object.assign(this.style, { display: 'block', height: `${HEIGHT}px` });
    this.#observer.observe(this);
    this.#scheme.onchange = () => this.#draw();
  }

  disconnectedCallback() {
    this.#observer.disconnect();
    this.#scheme.onchange = null;
    this.#plot?.destroy();
  }

  #draw() {
    this.#plot?.destroy();
    const { x, series } = this.#chart;
    const data: uPlot.AlignedData = [x.values, ...series.map(({ values }) => values)];
    const width = this.clientWidth;
    this.#plot = width ? new uPlot(options(this.#chart, width), data, this) : undefined;
  }
}
customElements.define('twinexp-chart', ChartElement);

export function chart(description: Chart): HTMLElement {
  const drawn = description.series.filter(({ values }) => values.some((value) => value !== null));
  const legend = note(...drawn.map(({ colour, label }) => swatch(colour, label)));
  legend.classList.add('legend');
  return element('div', {}, new ChartElement(description), legend);
}

function options({ x, y, series, marker }: Chart, width: number): uPlot.Options {
  const font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const axis = ({ format }: Axis): uPlot.Axis => ({
    font,
    labelFont: font,
    stroke: colourOf('muted'),
    grid: { stroke: colourOf('line'), width: 1 },
    ticks: { show: false },
    filter: (_, splits) => splits,
    values: (_, splits) => splits.map(format),
  });
  return {
    width,
    height: HEIGHT,
    padding: [12, 16, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: scale({ ...x, log: true }, x.values),
      y: scale(
        y,
        series.flatMap(({ values }) => values).filter((value) => value !== null),
      ),
    },
    axes: [
      {
        ...axis(x),
        label: x.label,
        size: 28,
        labelSize: 24,
        splits: () => spaced(x.values, width),
      },
      { ...axis(y), size: 60, ...(y.log && { splits: (_, __, low, high) => decades(low, high) }) },
    ],
    series: [{}, ...series.map(line)],
    hooks: { draw: [(plot) => marker && drawMarker(plot, marker)] },
  };
}

function scale({ log }: Axis, values: number[]): uPlot.Scale {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const fitted: [number, number] = log ? [low / 1.3, high * 1.3] : [0, high * 1.1];
  return { time: false, distr: log ? 3 : 1, range: () => fitted };
}

/** Those of the values on a logarithmic axis whose labels have room, starting from the last. */
function spaced(values: number[], width: number): number[] {
  const span = Math.max(...values) / Math.min(...values);
  const leastRatio = span ** (LABEL_WIDTH / (width - MARGINS));
  const kept: number[] = [];
  for (const value of values.toReversed()) {
    if ((kept[0] ?? Infinity) / value >= leastRatio) kept.unshift(value);
  }
  return kept;
}

/** The ticks 1, 3, 10, 30 and so on within a range. */
function decades(low: number, high: number): number[] {
  const ticks = [];
  for (let power = 10 ** Math.floor(Math.log10(low)); power <= high; power *= 10) {
    ticks.push(power, 3 * power);
  }
  return ticks.filter((tick) => tick >= low && tick <= high);
}

function line({ colour, isReference }: Series): uPlot.Series {
  const stroke = colourOf(colour);
  return {
    stroke,
    width: 2,
    dash: isReference ? [6, 5] : [],
    points: { show: !isReference, size: 6, width: 1, fill: stroke },
  };
}

function drawMarker(plot: uPlot, { x, label }: { x: number; label: string }) {
  const { ctx, bbox } = plot;
  const left = plot.valToPos(x, 'x', true);
  const side = left < bbox.left + bbox.width / 2 ? 1 : -1;
  ctx.save();
  ctx.fillStyle = colourOf('text');
  ctx.fillRect(left, bbox.top, uPlot.pxRatio, bbox.height);
  ctx.textAlign = side > 0 ? 'left' : 'right';
  ctx.textBaseline = 'top';
  ctx.fillText(label, left + side * 6 * uPlot.pxRatio, bbox.top);
  ctx.restore();
}

function colourOf(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
