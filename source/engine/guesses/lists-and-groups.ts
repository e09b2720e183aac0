import {fromJson} from '../../template/convert.js';
import {isItems} from '../../template/datum.js';
import {constant} from '../../template/symbolic/constants.js';
import {canHold} from '../../template/symbolic/decide.js';
import {itemOf} from '../../template/symbolic/members.js';
import {type Operator, operationTerm} from '../../template/symbolic/term.js';
import {comparisons} from '../../template/python/compare.js';
import {type Value} from '../../template/values.js';
import {equalTo, type OpenAssumption} from '../assumptions.js';
import type {Evaluation} from '../task/execution.js';
import {groupReasons, groupsToFill} from './leader-and-followers.js';

// Guesses at values that are more than true or false.

const lengthOfList: Operator = {
	name: 'length',
	label: 'length of list',
	apply: value => (isItems(value) ? value.length : null),
};

/** One item shows what a loop does. Other lengths are for where earlier guesses rule that out. */
const lengths = [1, 0, ...Array.from({length: 19}, (_, index) => index + 2)];

/** The items of a loop over an unknown list: the user's answer, or unknown ones. */
export function assumeItems(query: OpenAssumption, {scope, assumptions}: Evaluation): Value {
	const {unknown} = query;
	const answer = assumptions.answerTo(query, scope);
	if (answer !== undefined && answer !== null) {
		assumptions.accept(query, equalTo(unknown, fromJson(answer)), true, scope);
		return fromJson(answer);
	}

	const length = operationTerm(lengthOfList, [unknown.term]);
	const hasLength = (count: number) => {
		const term = operationTerm({name: '==', apply: comparisons['==']}, [length, constant(count)]);
		return assumptions.guess(query, term, {usual: true}, scope).truth;
	};

	const count = lengths.find(each => hasLength(each)) ?? 1;
	assumptions.record({...query, assumed: count === 1 ? null : count});
	return Array.from({length: count}, (_, index) => itemOf(unknown, index));
}

/** The group that group_by makes of an unknown key: one that a play runs on, if any fits. */
export function assumeGroup(
	query: OpenAssumption,
	{scope, world, assumptions}: Evaluation,
): string | undefined {
	const {project} = world.program;
	const fitting = groupsToFill(project)
		.map(name => ({name, term: equalTo(query.unknown, name)}))
		.filter(({term}) => canHold([{term, truth: true}], new Map()));
	const reasons = fitting.flatMap(({name, term}) => groupReasons(term, name, project));
	return fitting.find(
		({term}) => assumptions.guess(query, term, {usual: true, reasons}, scope).truth,
	)?.name;
}
