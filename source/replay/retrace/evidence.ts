import {cached} from '../../base/cached.js';
import {faultKey, type Answer, type Fault, type Json} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {Setup} from '../../setup/setup.js';

type Fields = Readonly<Record<string, Json>>;

/** One question, and its answer for each host. `everyone` is how many hosts it could be put to. */
type Question<Value> = {readonly values: Map<Host, Value>; everyone: number};

type Questions<Value> = Map<string, Question<Value>>;

/** Hosts that got the same answer, and the pattern for them. None is needed for all of them. */
function groupsOf<Value>({
	values,
	everyone,
}: Question<Value>): Array<{value: Value; host?: string}> {
	const groups = new Map<string, {value: Value; names: string[]}>();
	const keys = new Map<Value, string>();
	for (const [{name}, value] of values) {
		const key = cached(keys, value, () => JSON.stringify(value));
		cached(groups, key, () => ({value, names: []})).names.push(name);
	}

	return [...groups.values()].map(({value, names}) =>
		groups.size === 1 && everyone > 0 && names.length >= everyone
			? {value}
			: {value, host: names.join(',')},
	);
}

/** Up to this many hosts with the same fault keep one each, so that each can be taken back. */
const mostSingleFaults = 10;

/** The engine tries every fault at every step, so those of many hosts become one. */
function joinFaults(faults: Iterable<Fault>): Fault[] {
	const groups = new Map<string, Fault[]>();
	for (const fault of faults) {
		cached(groups, faultKey({...fault, host: ''}), () => []).push(fault);
	}

	return [...groups.values()].flatMap(alike =>
		alike.length > mostSingleFaults
			? {...alike[0]!, host: alike.map(({host}) => host).join(',')}
			: alike,
	);
}

const copyQuestions = <Value>(questions: Questions<Value>): Questions<Value> =>
	new Map([...questions].map(([key, each]) => [key, {...each, values: new Map(each.values)}]));

function settle(
	questions: Questions<Json>,
	key: string,
	host: Host,
	answer: {value: Json; everyone: number},
): boolean {
	const question = cached(questions, key, () => ({values: new Map<Host, Json>(), everyone: 0}));
	const {values} = question;
	question.everyone = Math.max(question.everyone, answer.everyone);
	const isNew = !values.has(host);
	values.set(host, isNew ? answer.value : values.get(host)!);
	return isNew;
}

/**
 * The faults and answers that a log has been found to call for. Nothing is ever taken back, so a
 * retrace comes to an end. Each method says whether it learnt anything new.
 */
export class Evidence {
	constructor(
		private readonly faults = new Map<string, Fault>(),
		private readonly results: Questions<Fields> = new Map(),
		private readonly assumptions: Questions<Json> = new Map(),
		private readonly facts: Questions<Json> = new Map(),
	) {}

	addFault(fault: Fault): boolean {
		const isNew = !this.faults.has(faultKey(fault));
		this.faults.set(faultKey(fault), fault);
		return isNew;
	}

	addResult(task: string, host: Host, fields: Fields, everyone: number): boolean {
		const question = cached(this.results, task, () => ({
			values: new Map<Host, Fields>(),
			everyone,
		}));
		const known = question.values.get(host);
		question.values.set(host, known ? {...fields, ...known} : fields);
		question.everyone = everyone;
		return !known || Object.keys(fields).some(name => !(name in known));
	}

	addAnswer(at: string, host: Host, value: Json, everyone: number): boolean {
		return settle(this.assumptions, at, host, {value, everyone});
	}

	addFact(name: string, host: Host, value: Json, everyone: number): boolean {
		return settle(this.facts, name, host, {value, everyone});
	}

	copy(): Evidence {
		const {faults, results, assumptions, facts} = this;
		return new Evidence(
			new Map(faults),
			copyQuestions(results),
			copyQuestions(assumptions),
			copyQuestions(facts),
		);
	}

	addTo(setup: Setup): Setup {
		const facts = [...this.facts].flatMap(([name, question]) =>
			groupsOf(question).map((group): Answer => ({kind: 'fact', name, ...group})),
		);
		const results = [...this.results].flatMap(([task, question]) =>
			groupsOf(question).map(({value, ...scope}): Answer => ({
				kind: 'result',
				task,
				fields: value,
				...scope,
			})),
		);
		const assumptions = [...this.assumptions].flatMap(([at, question]) =>
			groupsOf(question).map((group): Answer => ({kind: 'assumption', at, ...group})),
		);
		return {
			...setup,
			faults: [...setup.faults, ...joinFaults(this.faults.values())],
			answers: [...setup.answers, ...facts, ...results, ...assumptions],
		};
	}
}
