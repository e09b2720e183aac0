import {cached} from '../../base/cached.js';
import {faultKey, type Answer, type Fault, type Json} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {Setup} from '../../setup/setup.js';

type Fields = Readonly<Record<string, Json>>;

/** One question, and its answer for each host. `everyone` is how many hosts it could be put to. */
type Question<Value> = {readonly values: Map<Host, Value>; everyone: number};

/** Hosts that got the same answer, and the pattern for them. None is needed for all of them. */
function groupsOf<Value>({
	values,
	everyone,
}: Question<Value>): Array<{value: Value; host?: string}> {
	const groups = new Map<string, {value: Value; names: string[]}>();
	for (const [{name}, value] of values) {
		cached(groups, JSON.stringify(value), () => ({value, names: []})).names.push(name);
	}

	return [...groups.values()].map(({value, names}) =>
		names.length >= everyone ? {value} : {value, host: names.join(',')},
	);
}

/**
 * The faults and answers that a log has been found to call for. Nothing is ever taken back, so a
 * retrace comes to an end. Each method says whether it learnt anything new.
 */
export class Evidence {
	private readonly faults = new Map<string, Fault>();
	private readonly results = new Map<string, Question<Fields>>();
	private readonly assumptions = new Map<string, Question<Json>>();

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
		const known = question.values.get(host) ?? {};
		question.values.set(host, {...fields, ...known});
		question.everyone = everyone;
		return Object.keys(fields).some(name => !(name in known));
	}

	addAnswer(at: string, host: Host, value: Json, everyone: number): boolean {
		const {values} = cached(this.assumptions, at, () => ({
			values: new Map<Host, Json>(),
			everyone,
		}));
		const isNew = !values.has(host);
		values.set(host, values.get(host) ?? value);
		return isNew;
	}

	copy(): Evidence {
		const copy = new Evidence();
		for (const [key, fault] of this.faults) {
			copy.faults.set(key, fault);
		}

		for (const [task, {values, everyone}] of this.results) {
			copy.results.set(task, {values: new Map(values), everyone});
		}

		for (const [at, {values, everyone}] of this.assumptions) {
			copy.assumptions.set(at, {values: new Map(values), everyone});
		}

		return copy;
	}

	addTo(setup: Setup): Setup {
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
			faults: [...setup.faults, ...this.faults.values()],
			answers: [...setup.answers, ...results, ...assumptions],
		};
	}
}
