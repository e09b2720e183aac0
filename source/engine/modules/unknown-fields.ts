import {cached} from '../../base/cached.js';
import type {Task} from '../../project/playbook.js';
import {findUnknown, toText} from '../../template/convert.js';
import {identityKey} from '../../template/symbolic/constants.js';
import {leafTerm, type LeafShape, type Source} from '../../template/symbolic/term.js';
import {Unknown, type Dict} from '../../template/values.js';
import type {Slot} from '../play/slot.js';
import {toNames} from '../task/arguments.js';
import type {Evaluation} from '../task/execution.js';
import {unknownExitCode} from './exit-codes.js';
import {traitsOf} from './traits.js';

/** One run of a module, as the source of the fields that only a real run could know. */
export class ResultSource implements Source {
	constructor(
		readonly task: Task,
		readonly itemIndex: number | undefined,
		private readonly shapes: ReadonlyMap<string, LeafShape>,
	) {}

	shapeOf(path: string): LeafShape | undefined {
		return this.shapes.get(path);
	}
}

/** The HTTP statuses that a request takes for success, unless they are unknown. */
export function acceptedStatuses(args: Dict): number[] | undefined {
	const given = args.get('status_code') ?? 200;
	const texts = toNames(typeof given === 'string' ? given.replaceAll(/[[\]]/g, '') : given);
	return findUnknown(given) ? undefined : texts.map(text => Number(toText(text)));
}

function shapesOf(
	task: Task,
	statuses: readonly number[] | undefined,
	isFailed: boolean,
): Map<string, LeafShape> {
	const {name, isCommand, statusKey} = traitsOf(task.module);
	const output = {isText: true, isAlwaysThere: true};
	const shapes = new Map<string, LeafShape>();
	if (isCommand) {
		shapes.set('stdout', output).set('stderr', {...output, healthyValues: ['']});
	}

	const exitCode = unknownExitCode(task);
	if (exitCode) {
		shapes.set('rc', exitCode);
	}

	if (statusKey && !isFailed) {
		shapes.set(statusKey, {isAlwaysThere: true, healthyValues: statuses});
	}

	if ((name === 'stat' || name === 'win_stat') && !isFailed) {
		shapes.set('stat', {isAlwaysThere: true});
		shapes.set('stat.exists', {isAlwaysThere: true, values: [true, false]});
	}

	return shapes;
}

const bySlot = new WeakMap<Slot, Map<string, Unknown>>();

/**
 * The rest of a module's result. It is the same object on every host, and each host's own: guesses
 * about it are kept by host.
 */
export function unknownFields(args: Dict, evaluation: Evaluation, isFailed = false): Unknown {
	const {task, slot, itemIndex} = evaluation;
	const traits = traitsOf(task.module);
	const statuses = traits.statusKey ? acceptedStatuses(args) : undefined;
	const key = `${task.module} ${itemIndex} ${isFailed} ${statuses?.join(',')}`;
	const known = cached(bySlot, slot, () => new Map<string, Unknown>());
	return cached(known, key, () => {
		const name = task.register ?? 'ansible_failed_result';
		const source = new ResultSource(task, itemIndex, shapesOf(task, statuses, isFailed));
		const id = `${identityKey(slot)} ${key}`;
		const leaf = leafTerm({id, name, source, path: [], isFromFailure: isFailed});
		return new Unknown('result', name, leaf);
	});
}
