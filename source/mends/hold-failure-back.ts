import type {PlayRun} from '../engine/index.js';
import {quote} from '../explain/words.js';
import type {Task} from '../project/playbook.js';
import {ownName} from '../project/tasks/as-written.js';
import {outlinedTasks} from '../project/tasks/outline.js';
import {CannotMend} from './editing/cannot-mend.js';
import type {PlaybookEditor} from './editing/editor.js';
import type {Item} from './editing/item.js';
import type {Mend} from './mend.js';
import {forkOf, itemsBefore, joinSections, spansSections, type Fork} from './common-task-list.js';

/** The steps that take a host out and give it back, in one play. */
export type PairInPlay = {readonly play: PlayRun; readonly out: Task; readonly back: Task};

const fact = 'update_failed';

/** A `when` reads best at the end of a task, and at the top of a block. */
const addCondition = (item: Item, condition: string) => {
	item.append('when', condition, item.has('block') ? ['name'] : undefined);
};

/** Writes the parts of the mend into one play. */
class Writer {
	private readonly always: {tags?: string};
	private readonly isFatal: boolean;

	constructor(
		private readonly editor: PlaybookEditor,
		{play, anyErrorsFatal}: PlayRun,
	) {
		this.always = editor.alwaysIn(play);
		this.isFatal =
			anyErrorsFatal ||
			outlinedTasks(editor.project, play).some(({keywords}) => keywords.any_errors_fatal);
	}

	/** Puts a new block around some items. After an earlier one, it passes a failed host by. */
	catchAround(items: readonly Item[], isFirst: boolean): void {
		const [first, last] = [items[0]!, items.at(-1)!];
		const keywords = {
			when: isFirst ? undefined : `${fact} is not defined`,
			any_errors_fatal: this.isFatal ? first.file.spell(false) : undefined,
		};
		const lists = {block: first.linesThrough(last), rescue: this.noteLines(first)};
		const name = 'Update the host, and catch a failure';
		first.replace(this.editor.blockLines({name, keywords, lists}, first), last);
	}

	/** Has a block of the playbook's own catch the failure. */
	catchIn(block: Item): void {
		if (block.has('rescue')) {
			throw new CannotMend('the block has a rescue of its own, which may mend the host');
		}

		if (this.isFatal) {
			block.set('any_errors_fatal', block.file.spell(false), ['name']);
		}

		const rescue = this.editor.listLines('rescue', this.noteLines(block), block);
		block.setLines('rescue', rescue, ['block']);
	}

	failAfter(item: Item): void {
		const task = {
			name: 'Fail the host that was held back',
			module: 'fail',
			args: {msg: 'The update failed, so this host stays out of service.'},
			keywords: {
				when: `${fact} is defined`,
				...this.always,
			},
		};
		item.insertAfter(this.editor.taskLines(task, item));
	}

	private noteLines(beside: Item): string[] {
		const args = {[fact]: beside.file.spell(true)};
		const task = {name: 'Note the failure', module: 'set_fact', args, keywords: this.always};
		return this.editor.taskLines(task, beside);
	}
}

/** The return step stands in the always of a block. `before` are the items from the drain on. */
function holdInAlways(writer: Writer, block: Item, back: Item, before: readonly Item[]): void {
	if (before.length > 0) {
		writer.catchAround(before, true);
		addCondition(block, `${fact} is not defined`);
	}

	writer.catchIn(block);
	addCondition(back, `${fact} is not defined`);
	writer.failAfter(block);
}

function holdBack(writer: Writer, {first, last, below}: Fork): void {
	const {parent, key} = last.list;
	if (key === 'always' && first.list.key === 'block') {
		holdInAlways(writer, parent!, last, []);
		return;
	}

	const before = itemsBefore({first, last});
	if (below[0]?.list.key === 'always') {
		holdInAlways(writer, last, below[0], before);
		return;
	}

	// The return may lie deep in a role or an include, behind more steps that can fail.
	writer.catchAround(before, true);
	const deeper = below.filter(({index}) => index > 0);
	for (const item of deeper) {
		writer.catchAround(item.list.items.slice(0, item.index), false);
	}

	const innermost = deeper.at(-1) ?? last;
	addCondition(innermost, `${fact} is not defined`);
	if (innermost !== last) {
		writer.failAfter(innermost);
	}

	// A condition on the way down may skip the inner one.
	writer.failAfter(last);
}

/** An always is shorter, but would put the failed host back, and its batch-mates half done. */
export const holdFailureBack = (pair: PairInPlay | undefined, block = 'a block'): Mend => ({
	name: 'hold the failure back',
	size: 'block',
	fix:
		`Put the steps from the drain to the last check in ${block}, with a rescue that sets a fact. ` +
		'After the block, return the hosts without that fact, and then fail those with it.',
	catch:
		'The rest of the batch finishes its update before the rollout stops, and the failed host ' +
		'stays out. With serial: 1 there are no batch-mates to strand.',
	edit(editor) {
		if (!pair) {
			throw new CannotMend('the drain and the return are not in one play');
		}

		const {play, out, back} = pair;
		const fork = forkOf(editor, play.play, out, back);
		if (spansSections(fork)) {
			return joinSections(editor, play.play);
		}

		holdBack(new Writer(editor, play), fork);
		return {did: `Catch a failure until ${quote(ownName(back))} has returned the healthy hosts.`};
	},
});
