import {exitCodes, InputError} from '../../base/input-error.js';
import type {Block, Task} from '../../project/playbook.js';
import {TemplateError, type Scope} from '../../template/values.js';
import {Cursor} from '../batch/cursor.js';
import {isMarker, layOut, type TaskFilter} from './layout.js';
import {isSelected, renderTags, type TagSelection} from './tags.js';
import type {PlayContext} from './play-context.js';
import {Slot, slotsOf, toStages} from './slot.js';

/** A play ready to be run: every batch starts from the same one. */
export type CompiledPlay = {
	readonly blocks: readonly Block[];
	readonly start: Cursor;
	/** Every slot in the order written, which is the order that the linear strategy keeps. */
	readonly order: readonly Slot[];
	/** Fact gathering, if tags leave it. It is in `order` even where `start` does not lead to it. */
	readonly gathering?: Slot;
	readonly handlers: readonly Slot[];
	readonly keep: TaskFilter;
};

export function taskTags(task: Task, scope: Scope): string[] {
	try {
		return renderTags(task.tags, scope);
	} catch (error) {
		throw error instanceof TemplateError
			? new InputError(`A tag cannot be rendered: ${error.message}`, {
					at: error.details.at ?? task.at,
					exitCode: exitCodes.error,
				})
			: error;
	}
}

export const tagFilter =
	(selection: TagSelection, scope: Scope): TaskFilter =>
	task =>
		isSelected(taskTags(task, scope), selection);

export function compilePlay(
	context: PlayContext,
	scope: Scope,
	settings: {gathers: boolean; forceHandlers: boolean},
): CompiledPlay {
	const {play, program} = context;
	const isTagSelected = tagFilter(program.tags, scope);
	const keepsMarkers = program.release.has('markersIgnoreTags');
	const keep: TaskFilter = task => (keepsMarkers && isMarker(task)) || isTagSelected(task);
	const blocks = layOut(play, keep, {...settings, release: program.release});
	const stages = toStages(blocks, context, new Map());
	const slotOf = (task: Task) => new Slot(task, context, new Map());
	const order = [
		...(!settings.gathers && keep(play.gatherFacts) ? [slotOf(play.gatherFacts)] : []),
		...slotsOf(stages),
	];
	return {
		blocks,
		keep,
		start: Cursor.atStart(stages),
		order,
		gathering: order.find(({task}) => task === play.gatherFacts),
		handlers: play.handlers.map(task => slotOf(task)),
	};
}
