import type {Release} from '../../base/releases/release.js';
import {toBoolean} from '../../template/convert.js';
import {holds} from '../../template/render.js';
import {TemplateError, type Scope, type Value} from '../../template/values.js';
import type {Task} from '../playbook.js';
import {contextWithin, type Loader} from '../playbook/context.js';
import {earlyScope} from '../playbook/parse-time-rendering.js';
import {assertionsOf, writtenText} from './as-written.js';

/** An `assert` or a `fail` by which a project refuses to run in some setting. */
export type OwnCheck = {
	readonly task: Task;
	/** Its conditions as written, and the texts of the variables that it has been seen to read. */
	readonly texts: ReadonlySet<string>;
	/** Whether it lets a run go on that has these variables. */
	accepts(given: Pick<Scope, 'get'>, release?: Release): boolean;
};

/** Nothing where the condition needs a host, or anything else that only a run knows. */
function verdictOf(condition: Value, scope: Scope): boolean | undefined {
	try {
		const verdict = holds(condition, scope, {allowBroken: true});
		return typeof verdict === 'boolean' ? verdict : undefined;
	} catch (error) {
		if (error instanceof TemplateError) {
			return undefined;
		}

		throw error;
	}
}

function checkOf(task: Task, isOnSubject: (condition: Value) => boolean, loader: Loader): OwnCheck {
	const {context, node} = loader.origins.get(task)!;
	const early = earlyScope(contextWithin(context, node));
	const when = task.when.map(({value}) => value);
	const assertions = assertionsOf(task);
	const texts = new Set([...when, ...assertions].map(each => writtenText(each)));

	function accepts(given: Pick<Scope, 'get'>, release = loader.release): boolean {
		const get = (name: string) => {
			const value = given.get(name) ?? early.get(name);
			if (typeof value === 'string') {
				texts.add(value);
			}

			return value;
		};

		const scope = {...early, release, get};
		// A condition that only a run can decide is taken to hold, unless it is about the subject.
		const runs = when.every(condition => verdictOf(condition, scope) ?? !isOnSubject(condition));
		const fails = () =>
			task.module === 'fail' ||
			assertions.some(each => isOnSubject(each) && verdictOf(each, scope) === false);
		return !(runs && fails());
	}

	return {task, texts, accepts};
}

/** The checks among the tasks that have a condition which mentions the subject. */
export function checksOn(subject: RegExp, tasks: readonly Task[], loader: Loader): OwnCheck[] {
	const isOnSubject = (condition: Value) => subject.test(writtenText(condition));
	function isCheck(task: Task): boolean {
		const conditions =
			task.module === 'fail' ? task.when.map(({value}) => value) : assertionsOf(task);
		const isIgnored = () => toBoolean(task.keywords.ignore_errors?.value) === true;
		return conditions.some(condition => isOnSubject(condition)) && !isIgnored();
	}

	return tasks.filter(task => isCheck(task)).map(task => checkOf(task, isOnSubject, loader));
}
