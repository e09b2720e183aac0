import {clamp} from '../session/binding.js';
import {hasMend, mendingOf} from '../session/mending.js';
import type {Pane} from './pane.js';
import {mendGridPane, mendPane} from './panes/mend.js';
import type {Column, View} from './views.js';

const narrow = 76;
const wide = 150;

/** The diff, beside the finding's fault before and after it. Both grids get the same room. */
export const mendPage: View = ({session}, size) => {
	const diff: Column = {slots: [{pane: mendPane, scrolls: true}]};
	if (!hasMend(mendingOf(session)) || size.width < narrow) {
		return [diff];
	}

	const grids = [mendGridPane('Before'), mendGridPane('After')];
	if (size.width >= wide) {
		const width = Math.floor(size.width * 0.26);
		return [diff, ...grids.map(pane => ({width, slots: [{pane}]}))];
	}

	const height = Math.floor(size.height / 2);
	const width = clamp(Math.floor(size.width * 0.42), 34, 60);
	// An odd row goes to the lower panel, and must not give it larger tiles.
	const after: Pane = (scene, room) =>
		grids[1]!(scene, {...room, height: room.height - (size.height % 2)});
	return [diff, {width, slots: [{pane: grids[0]!, height}, {pane: after}]}];
};
