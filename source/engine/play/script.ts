import {exitCodes, InputError} from '../../base/input-error.js';
import type {Block, Task} from '../../project/playbook.js';
import {TemplateError, type Scope} from '../../template/values.js';
import {layOut, type TaskFilter} from '../layout.js';
import {isSelected, renderTags, type TagSelection} from '../tags.js';
import {Cursor} from './cursor.js';
import type {PlayContext} from './play-context.js';
import {Slot, slotsOf, toStages} from './slot.js';

/** A play ready to be run: every batch starts from the same script. */
export type Script = {
	readonly blocks: readonly Block[];
	readonly start: Cursor;
	/** Every slot in the order written, which is the order that the linear strategy keeps. */
	readonly order: readonly Slot[];
	readonly handlers: readonly Slot[];
	readonly keep: TaskFilter;
};

export function tagsOf(task: Task, scope: Scope): string[] {
	try {
		return renderTags(task.tags, scope);
	} catch (error) {
		throw error instanceof TemplateError ? new InputError(`A tag cannot be rendered: ${error.message}`, {at: error.details.at ?? task.at, exitCode: exitCodes.error}) : error;
	}
}

export const tagFilter = (selection: TagSelection, scope: Scope): TaskFilter => task => isSelected(tagsOf(task, scope), selection);

export function writeScript(context: PlayContext, scope: Scope, {gathers, forceHandlers}: {gathers: boolean; forceHandlers: boolean}): Script {
	const {play, program} = context;
	const keep = tagFilter(program.tags, scope);
	const blocks = layOut(play, task => keep(task) && (gathers || task !== play.gatherFacts), forceHandlers);
	const stages = toStages(blocks, context, new Map());
	return {
		blocks, keep, start: Cursor.atStart(stages), order: slotsOf(stages), handlers: play.handlers.map(task => new Slot(task, context, new Map())),
	};
}
