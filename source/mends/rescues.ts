// The mends that make a rescue end in a failure, so that Ansible does not just go on.
import {quote} from '../explain/words.js';
import type {Block, Play, Task} from '../project/playbook.js';
import {ownName} from '../project/tasks/as-written.js';
import {CannotMend} from './editing/cannot-mend.js';
import type {PlaybookEditor} from './editing/editor.js';
import type {Item} from './editing/item.js';
import type {PairInPlay} from './hold-failure-back.js';
import type {Mend, Remedy} from './mend.js';
import {forkOf, itemsBefore} from './common-task-list.js';

function failLines(editor: PlaybookEditor, play: Play, beside: Item): string[] {
	const args = {msg: '{{ ansible_failed_task.name }} failed.'};
	const task = {name: 'Report the failure', module: 'fail', args, keywords: editor.alwaysIn(play)};
	return editor.taskLines(task, beside);
}

export const failInRescue = (words: Remedy, block: Block, play: Play): Mend => ({
	...words,
	name: 'fail in the rescue',
	size: 'task',
	edit(editor) {
		const last = editor.itemAt(block.at).listUnder('rescue').at(-1);
		if (!last) {
			throw new CannotMend('the block has no rescue');
		}

		last.insertAfter(failLines(editor, play, last));
		return {did: 'End the rescue with a fail task, so that the run shows the loss.'};
	},
});

/** The return step, or the include that holds nothing else, if that is in the file of `drain`. */
function returnBeside(drain: Item, way: readonly Item[]): Item | undefined {
	const depth = way.findLastIndex(({file, list}) => file === drain.file && list.key !== 'roles');
	const isAlone = way.slice(depth + 1).every(({list}) => list.items.length === 1);
	return isAlone ? way[depth] : undefined;
}

/** `failing` is the last step of the drain. */
export const undoFailedDrain = (pair: PairInPlay | undefined, failing: Task): Mend => ({
	name: 'undo the drain',
	size: 'block',
	fix: 'Put the drain steps in a block whose rescue runs the return step and then fails.',
	catch: 'Without the fail, Ansible goes on to update a host that is back in service.',
	edit(editor) {
		if (!pair) {
			throw new CannotMend('the drain and the return are not in one play');
		}

		const {play} = pair.play;
		const {first, last} = forkOf(editor, play, pair.out, failing);
		const back = returnBeside(first, editor.wayTo(pair.back, play));
		if (itemsBefore({first, last}).length === 0 || !back) {
			throw new CannotMend('the return step stands among others in another file');
		}

		const rescue = [...back.linesThrough(), ...first.gap, ...failLines(editor, play, first)];
		const lists = {block: first.linesThrough(last), rescue};
		first.replace(
			editor.blockLines({name: 'Drain the host, or leave it in service', lists}, first),
			last,
		);
		return {did: `Run ${quote(ownName(pair.back))} if the drain fails half way.`};
	},
});
