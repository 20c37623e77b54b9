import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from 'chart.js';
import type { TaskRecord } from '../src/history/shape';
import { el } from './dom';
import { time } from './units';

Chart.register(
  BarController,
  BarElement,
  LineController,
  LineElement,
  PointElement,
  CategoryScale,
  LinearScale,
  Tooltip,
);

/** These read well on both themes, so a change of theme redraws nothing. */
const COLOURS = { accent: '#4f7cf0', muted: '#8b94a7', bad: '#e5534b' };
Object.assign(Chart.defaults, {
  animation: false,
  maintainAspectRatio: false,
  color: '#7a8498',
  borderColor: '#8b94a730',
});
const inTime = {
  beginAtZero: true,
  ticks: { maxTicksLimit: 7, callback: (value: string | number) => time(Number(value)) },
};

/** A bar for each task, from its start to its end. */
export function timeline(tasks: TaskRecord[]): HTMLElement {
  const data = tasks.map(({ start, ms }): [number, number] => [start, start + ms]);
  const backgroundColor = tasks.map(
    ({ status, critical }) => COLOURS[status === 'failed' ? 'bad' : critical ? 'accent' : 'muted'],
  );
  return chart('When each task ran', 40 + tasks.length * 22, {
    type: 'bar',
    data: {
      labels: tasks.map(({ label }) => label.slice(0, 32)),
      datasets: [{ data, backgroundColor, minBarLength: 2 }],
    },
    options: { indexAxis: 'y', scales: { x: inTime } },
  });
}

export function line(title: string, labels: string[], data: number[]): HTMLElement {
  const drawn = chart(`${title}: from ${time(data[0] ?? 0)} to ${time(data.at(-1) ?? 0)}`, 160, {
    type: 'line',
    data: {
      labels,
      datasets: [{ data, borderColor: COLOURS.accent, backgroundColor: COLOURS.accent, pointRadius: 2 }],
    },
    options: { scales: { y: inTime, x: { ticks: { maxTicksLimit: 6, maxRotation: 0 } } } },
  });
  return el('figure', {}, el('figcaption', {}, title), drawn);
}

function chart(description: string, height: number, configuration: ChartConfiguration): HTMLElement {
  const canvas = el('canvas', { role: 'img', ariaLabel: description });
  const frame = el('div', { className: 'chart' }, canvas);
  frame.style.height = `${height}px`;
  // It needs its size, so it is drawn once it is in the page.
  queueMicrotask(() => {
    for (const old of Object.values(Chart.instances)) if (!old.canvas.isConnected) old.destroy();
    if (canvas.isConnected) new Chart(canvas, configuration);
  });
  return frame;
}
