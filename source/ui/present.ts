import {clamp} from '../session/binding.js';
import type {Scene} from './pane.js';
import {hostsPane} from './panes/hosts.js';
import {outputPane} from './panes/output.js';
import {sourcePane} from './panes/source.js';
import {taskStripPane} from './panes/tasks/task-strip.js';
import {recapSlots, views, type View} from './views.js';

/** The most lines that a lesson quotes beside its grid, so that all its beats keep that room. */
function longestQuote({session: {lesson}}: Scene): number {
	const quotes = (lesson?.stops ?? []).flatMap(({source, view = 'hosts'}) =>
		source && view === 'hosts' ? [source.to - source.from + 1] : [],
	);
	return Math.max(1, ...quotes);
}

/** The presenter's layout: the grid across the whole screen, over a strip of tasks or a quote. */
export const presentedView: View = (scene, size) => {
	const {view, guide} = scene.session;
	if (view === 'source' || view === 'output') {
		return [{slots: [{pane: view === 'source' ? sourcePane : outputPane, scrolls: true}]}];
	}

	if (view !== 'hosts') {
		return view === 'recap' ? [{slots: recapSlots(scene, size)}] : views[view](scene, size);
	}

	const height = clamp(longestQuote(scene), 1, Math.floor(size.height / 4)) + 2;
	const pane = guide?.source ? sourcePane : taskStripPane;
	return [{slots: [{pane: hostsPane}, {pane, height, scrolls: true}]}];
};
