import {printable} from '../../../base/printable.js';
import {ownName} from '../../../project/tasks/as-written.js';
import {rowsOf, type PaneContent, type Scene, type Size} from '../../pane.js';
import {join, muted, space, span, widthOf, type Line} from '../../text/line.js';
import {centred} from '../../text/wrap.js';
import {isCounted, taskListOf, type TaskListEntry} from './task-list.js';
import {tallies} from './tasks.js';

function stepOf({task, run}: TaskListEntry, isCurrent: boolean): Line {
	const name = printable(run?.first.name ?? ownName(task));
	if (!isCurrent || !run) {
		return [run ? span(name) : muted(name)];
	}

	return [{text: ` ${name} `, fill: 'accent', isBold: true}, space(1), ...tallies(run.counts)[0]!];
}

/** The batch's tasks in one line, as many as fit around the current one. */
export function taskStripPane({moment}: Scene, room: Size): PaneContent {
	const list = taskListOf(moment);
	const entries = list.entries.filter(entry => isCounted(entry));
	const current = entries.indexOf(list.entries[list.current]!);
	const draw = (from: number, to: number) =>
		join(
			[
				...(from > 0 ? [[muted('…')]] : []),
				...entries.slice(from, to).map((entry, index) => stepOf(entry, from + index === current)),
				...(to < entries.length ? [[muted('…')]] : []),
			],
			span(' → ', 'faint'),
		);
	let from = Math.max(0, current);
	let to = from + 1;
	for (let size = 0; size < to - from;) {
		size = to - from;
		to += to < entries.length && widthOf(draw(from, to + 1)) <= room.width ? 1 : 0;
		from -= from > 0 && widthOf(draw(from - 1, to)) <= room.width ? 1 : 0;
	}

	return {title: 'Tasks', ...rowsOf(centred([draw(from, to)], room))};
}
