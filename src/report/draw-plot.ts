import { BOLD_FONT, type Part, type Picture, renderPicture } from './canvas.ts'
import { footnotes, header, headerHeight } from './figure-frame.ts'
import { errorBars } from './panel-chart.ts'
import { plainText } from './plain-text.ts'
import type { Plot, PlotPanel } from './plot.ts'
import { annotations } from './plot-annotations.ts'
import { csvOf } from './points-csv.ts'
import { seriesStyles, styleOf } from './series-styles.ts'

export function drawPlot({ title, subtitle, legend, panels, notes }: Plot): Picture {
  const columns = Math.min(2, panels.length)
  const size = columns === 1 ? { width: 720, height: 380 } : { width: 460, height: panels.length > 2 ? 240 : 320 }
  const width = columns * size.width
  const head = { title: plainText(title), subtitle: plainText(subtitle), lines: true }
  const key = { title: '', labels: legend.length > 1 ? legend.map(plainText) : [] }
  const top = headerHeight(key, width)
  const parts = panels.map((panel, index) => ({
    left: (index % columns) * size.width,
    top: top + Math.floor(index / columns) * size.height,
    ...size,
    config: () => panelConfig(panel),
  }))
  const bottom = top + Math.ceil(panels.length / columns) * size.height
  return renderPicture([header(head, key, width), ...parts, footnotes(notes, bottom, width)])
}

export function plotCsv({ legend, panels }: Plot): string {
  const rows = panels.flatMap(({ title, x, y, traces }) =>
    traces.flatMap(({ series, dots }) =>
      dots.map((dot) => [
        title,
        legend[series],
        dot.label,
        x.title,
        dot.x,
        y.title,
        dot.y,
        dot.interval?.low,
        dot.interval?.high,
      ]),
    ),
  )
  return csvOf([['panel', 'series', 'label', 'xTitle', 'x', 'yTitle', 'y', 'y.low', 'y.high'], ...rows])
}

function panelConfig(panel: PlotPanel): ReturnType<Part['config']> {
  const { title = '', traces, guides = [] } = panel
  const dots = traces.flatMap((trace) => trace.dots)
  // Two trials give an interval many times their mean, which would flatten everything else.
  const cap = 2 * Math.max(...dots.map(({ y }) => y ?? 0), ...guides.map(({ axis, at }) => (axis === 'y' ? at : 0)))
  const isCut = dots.some(({ interval }) => interval && interval.high > cap)
  const datasets = traces.map(({ series, look, small, dots }) => {
    const { colour, marker, rotation } = styleOf(series % seriesStyles.length)
    return {
      data: dots.map(({ x, y, interval }) => ({
        ...{ x, y: y ?? Number.NaN },
        ...(interval && { yMin: interval.low, yMax: interval.high }),
      })),
      ...{ showLine: look !== 'dots', radius: look === 'line' ? 0 : small ? 1.5 : 4, pointStyle: marker, rotation },
      ...{ borderColor: colour, borderWidth: 1.5, ...errorBars(colour) },
      backgroundColor: dots.map(({ hollow }) => (hollow ? 'white' : colour)),
    }
  })
  const scaleOf = (axis: 'x' | 'y'): object => {
    const { title: text, logarithmic, fitted, max = axis === 'y' && isCut ? cap : undefined } = panel[axis]
    const values = [
      ...dots.flatMap((dot) => dot[axis] ?? []),
      ...guides.flatMap((one) => (one.axis === axis ? one.at : [])),
    ]
    const [least, most] = [Math.min(...values), Math.max(...values)]
    return {
      ...(logarithmic
        ? { type: 'logarithmic', suggestedMin: least / 1.2 }
        : { type: 'linear', suggestedMin: fitted ? least / 1.08 : 0 }),
      ...{ max, suggestedMax: most * (logarithmic ? 1.2 : 1.08), grid: { color: '#e6e6e6' } },
      title: { display: true, text: plainText(logarithmic ? `${text}, log scale` : text) },
      ticks: { maxRotation: 0, includeBounds: false, ...(!logarithmic && { maxTicksLimit: 7 }) },
    }
  }
  return {
    type: 'lineWithErrorBars',
    data: { datasets },
    options: {
      layout: { padding: { left: 6, right: 16, top: 8, bottom: 4 } },
      scales: { x: scaleOf('x'), y: scaleOf('y') },
      plugins: {
        legend: { display: false },
        title: { display: title !== '', text: plainText(title), font: { family: BOLD_FONT, size: 12 } },
      },
    },
    plugins: [annotations(panel)],
  } as ReturnType<Part['config']>
}
