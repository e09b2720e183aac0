import type {Position} from '../../base/position.js';
import {releaseOf, versionVariable} from '../../base/releases/release.js';
import {fromJson, isList, toBoolean} from '../../template/convert.js';
import {holds} from '../../template/render.js';
import {TemplateError, type Scope, type Value} from '../../template/values.js';
import type {Task} from '../playbook.js';
import {contextWithin, type Loader} from '../playbook/context.js';
import {earlyScope} from '../playbook/parse-time-rendering.js';
import {writtenArgument, writtenText} from '../tasks/as-written.js';
import {versionsIn} from './specifiers.js';

/** An `assert` or a `fail` that stops the run under some releases. */
export type VersionCheck = {
	readonly at: Position;
	/** The releases that it has been seen to compare with. */
	readonly named: ReadonlySet<string>;
	accepts(version: string): boolean;
};

const readsVersion = (condition: Value) => /\bansible_version\b/.test(writtenText(condition));

function assertionsOf(task: Task): readonly Value[] {
	const that = task.module === 'assert' ? (writtenArgument(task, 'that') ?? []) : [];
	return isList(that) ? that : [that];
}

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

function checkOf(task: Task, loader: Loader): VersionCheck {
	const {context, node} = loader.origins.get(task)!;
	const early = earlyScope(contextWithin(context, node));
	const when = task.when.map(({value}) => value);
	const assertions = assertionsOf(task);
	const named = new Set([...when, ...assertions].flatMap(each => versionsIn(writtenText(each))));

	function scopeFor(version: string): Scope {
		const own = fromJson(versionVariable(version));
		const get = (name: string) => {
			const value = name === 'ansible_version' ? own : early.get(name);
			for (const each of typeof value === 'string' ? versionsIn(value) : []) {
				named.add(each);
			}

			return value;
		};

		return {...early, release: releaseOf(version), get};
	}

	function accepts(version: string): boolean {
		const scope = scopeFor(version);
		// A condition that only a run can decide is taken to hold, unless it is about the release.
		const runs = when.every(condition => verdictOf(condition, scope) ?? !readsVersion(condition));
		const fails = () =>
			task.module === 'fail' ||
			assertions.some(each => readsVersion(each) && verdictOf(each, scope) === false);
		return !(runs && fails());
	}

	return {at: task.at, accepts, named};
}

function isVersionCheck(task: Task): boolean {
	const conditions =
		task.module === 'fail' ? task.when.map(({value}) => value) : assertionsOf(task);
	const isIgnored = () => toBoolean(task.keywords.ignore_errors?.value) === true;
	return conditions.some(condition => readsVersion(condition)) && !isIgnored();
}

export const versionChecks = (tasks: readonly Task[], loader: Loader): VersionCheck[] =>
	tasks.filter(task => isVersionCheck(task)).map(task => checkOf(task, loader));
