import { setUpPanel } from '../panel';
import { readServers } from '../servers/read';
import { readCount } from '../settings/read';
import { type Settings, setting } from '../settings/store';
import { showLive } from '../settings/view';
import { exportButtons } from './export';
import { type Preset, presets } from './presets';
import { againstN, bySize } from './results';
import { countPoints } from './sweep';

const presetOf = (settings: Settings): Preset =>
  presets[settings('preset') as keyof typeof presets];

export function setUpSweep(): void {
  showLive('sweep-about', () => [presetOf(setting).about]);
  setUpPanel('sweep', async (run) => {
    const grid = presetOf(run.settings).grid(run.settings);
    const repeats = readCount(run.settings, 'repeats');
    const servers = grid.protocols.length > 0 ? readServers(run.settings) : undefined;
    await run.compute('sweep', { ...grid, servers, repeats }, (curves) => {
      const { summary, content } = servers ? againstN(curves, grid.protocols) : bySize(curves);
      const complete = curves.flatMap(({ points }) => points).length === countPoints(grid);
      const origin = { servers, link: run.link, complete };
      return { summary, content: [...content, exportButtons(curves, origin)] };
    });
  });
}
