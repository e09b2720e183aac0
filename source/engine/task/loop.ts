import {LimitError, limits} from '../../base/limits.js';
import {isVariableName} from '../../project/playbook/nodes.js';
import type {Loop} from '../../project/playbook.js';
import {operationsSoFar, spend} from '../../template/budget.js';
import {fromJson, isList, toBoolean, toText} from '../../template/convert.js';
import {lookUp, render, renderPartly} from '../../template/render.js';
import {
	TemplateError,
	Unknown,
	type List,
	type Value,
	type Variables,
} from '../../template/values.js';
import {writtenText} from '../../project/tasks/as-written.js';
import {attemptTask, earlyFailure} from './attempt.js';
import {firstFalse, skippingCondition} from './conditions.js';
import type {Attempt, Evaluation} from './execution.js';
import {failureOf} from './result.js';
import {operationsPerAttempt, seeing} from './result-conditions.js';

export type LoopItemRun = {
	readonly attempt: Attempt;
	readonly variables: Variables;
	readonly label: Value;
};

function itemsOf({lookup, items}: Loop, {task, scope, assumptions}: Evaluation): List {
	const at = items.at ?? task.at;
	let found = lookup ? lookUp(lookup, items.value, scope, task.module) : render(items.value, scope);
	if (found instanceof Unknown) {
		const answer = assumptions.settle(
			{
				kind: 'loop',
				at,
				expression: writtenText(items.value),
				unknown: found,
				assumed: null,
			},
			scope,
		);
		found =
			answer === null
				? [new Unknown(found.cause, `an item of ${found.subject}`)]
				: fromJson(answer);
	}

	if (!isList(found)) {
		throw new TemplateError('loop needs a list', {at});
	}

	if (found.length > limits.loopItems) {
		throw new LimitError(`The loop has more than ${limits.loopItems} items.`, {at});
	}

	return found;
}

function extendedDetails(items: List, index: number): Value {
	const left = items.length - index;
	return new Map<Value, Value>([
		['allitems', items],
		['index', index + 1],
		['index0', index],
		['first', index === 0],
		['last', left === 1],
		['length', items.length],
		['revindex', left],
		['revindex0', left - 1],
		...(left > 1 ? [['nextitem', items[index + 1]!] as const] : []),
		...(index > 0 ? [['previtem', items[index - 1]!] as const] : []),
	]);
}

const onlySet = ({writes}: Attempt) =>
	writes?.length === 1 && writes[0]!.kind === 'set' && !writes[0]!.target
		? writes[0]!.variables
		: undefined;

/** Whether the later item sets again all that the earlier one set. */
function supersedes(later: Attempt, earlier: Attempt): boolean {
	const [now, before] = [onlySet(later), onlySet(earlier)];
	return (
		now !== undefined && before !== undefined && [...before.keys()].every(name => now.has(name))
	);
}

/** Adds a round. A list that grows by an item in each is kept once, not at each of its lengths. */
function keep(round: LoopItemRun, rounds: LoopItemRun[], {task}: Evaluation): void {
	const place =
		round.attempt.writes && !task.register
			? rounds.findLastIndex(({attempt}) => attempt.writes)
			: -1;
	const earlier = rounds[place];
	if (earlier && supersedes(round.attempt, earlier.attempt)) {
		rounds[place] = {
			...earlier,
			attempt: {...earlier.attempt, writes: undefined, fields: undefined},
		};
	}

	rounds.push(round);
}

function runItems(loop: Loop, items: List, start: Evaluation): LoopItemRun[] {
	const control = (name: string) =>
		loop.control.has(name) ? render(loop.control.get(name)!, start.scope) : undefined;
	const itemName = toText(control('loop_var') ?? 'item');
	if (!isVariableName(itemName)) {
		throw new TemplateError(`loop_var cannot be "${itemName}"`, {at: start.task.at});
	}

	const indexName = control('index_var');
	const isExtended = toBoolean(control('extended') ?? false);
	const rounds: LoopItemRun[] = [];
	const mostOperations = operationsSoFar() + limits.loopOperations;
	let evaluation = start;
	for (const [index, item] of items.entries()) {
		spend(operationsPerAttempt);
		if (operationsSoFar() > mostOperations) {
			throw new LimitError(`The loop takes more than ${limits.loopOperations} operations.`, {
				at: start.task.at,
			});
		}

		const variables = new Map([
			[itemName, item],
			['ansible_loop_var', itemName],
		]);
		if (indexName) {
			variables.set(toText(indexName), index).set('ansible_index_var', indexName);
		}

		if (isExtended) {
			variables.set('ansible_loop', extendedDetails(items, index));
		}

		evaluation = {...evaluation, scope: evaluation.scope.with(variables)};
		const attempt = attemptTask(evaluation, item);
		// Each item sees what the ones before it set and registered.
		evaluation = seeing(attempt, evaluation);
		keep(
			{
				attempt,
				variables,
				label: loop.control.has('label')
					? renderPartly(loop.control.get('label')!, evaluation.scope)
					: item,
			},
			rounds,
			evaluation,
		);
		if (loop.breakWhen.length > 0 && !firstFalse(loop.breakWhen, 'when', false, evaluation)) {
			break;
		}
	}

	return rounds;
}

/** A loop over something undefined is excused by a `when` that is false without an item. */
function excuse(failed: Attempt, evaluation: Evaluation): Attempt {
	try {
		const skipping =
			failed.failure?.cause === 'template' &&
			failed.failure.undefinedName !== undefined &&
			skippingCondition(evaluation);
		return skipping ? {status: 'skipped', skippedBy: skipping.at} : failed;
	} catch (error) {
		failureOf(error);
		return failed;
	}
}

/** A round for each item, or a single attempt if the loop itself cannot be worked out. */
export function runLoop(loop: Loop, evaluation: Evaluation): LoopItemRun[] | Attempt {
	try {
		return runItems(loop, itemsOf(loop, evaluation), evaluation);
	} catch (error) {
		return excuse(earlyFailure(error, evaluation), evaluation);
	}
}
