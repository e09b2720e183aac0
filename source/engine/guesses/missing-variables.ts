// A variable that nothing here defines may still be one that a real run has.
import {hasTask} from '../../project/check-references.js';
import type {Task} from '../../project/playbook.js';
import {isVariableName} from '../../project/playbook/nodes.js';
import type {Project} from '../../project/project.js';
import {setsVariable, writtenText} from '../../project/tasks/as-written.js';
import {looksSecret} from '../../secrets/names.js';
import {isList} from '../../template/convert.js';
import {controller, leafTerm} from '../../template/symbolic/term.js';
import {Unknown} from '../../template/values.js';
import type {Failure} from '../steps.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {couldBeFact, isCommonFact, unlistedFactsMark} from '../variables/facts.js';
import {Hostvars} from '../variables/hostvars.js';
import type {VariableScope} from '../variables/scope.js';
import {variablesIn} from './condition-words.js';

type MissingVariable = {readonly name: string; readonly isOfOtherHost: boolean};

/** Such a variable is never taken to come from elsewhere: that is how a partial run breaks. */
export const isSetByTask = (name: string, project: Project): boolean =>
	hasTask(project, task => setsVariable(task, name));

/** The variable that a template lacked, as against a member of one. */
export function missingVariableOf(failure: Failure | undefined): MissingVariable | undefined {
	const written = failure?.cause === 'template' ? (failure.undefinedName ?? '') : '';
	const name = written.replace(/^hostvars(?:\[\.{3}]|\.[\w-]+)\./, '');
	return isVariableName(name) ? {name, isOfOtherHost: name !== written} : undefined;
}

/**
 * A variable may stand in a file that is vaulted, unread or left to each site, or be a fact of an
 * unlisted module.
 */
export function possibleValueOf(name: string, scope: VariableScope): Unknown | undefined {
	const {project} = scope.viewpoint.world.program;
	const leaf = (owner?: string) => leafTerm({id: `variable ${name}`, name, owner});
	if (project.vaultedFiles.length > 0 && !isCommonFact(name)) {
		return new Unknown('vault', name, leaf(controller));
	}

	if (project.unreadFiles.length > 0) {
		return new Unknown('lookup', project.unreadFiles[0]!, leaf(controller));
	}

	const source = isCommonFact(name) ? undefined : project.expectedSource(name);
	if (source !== undefined && !isSetByTask(name, project)) {
		return new Unknown('lookup', `the ${name} of your ${source}`, leaf());
	}

	return scope.get(unlistedFactsMark) ? new Unknown('fact', name, leaf()) : undefined;
}

const testsPresence = /\bis (?:not |un)?defined\b|\blength\b/;

/** The variables that a failed `assert` or `fail` tests for being given, with those of its loop. */
function variablesRequiredBy({when, loop}: Task, failure: Failure | undefined): string[] {
	const ofAssert = failure?.cause === 'assert' ? [failure.expression ?? ''] : [];
	const conditions =
		failure?.cause === 'fail' ? when.map(({value}) => writtenText(value)) : ofAssert;
	const tests = conditions.filter(condition => testsPresence.test(condition));
	const items = loop && tests.length > 0 && isList(loop.items.value) ? loop.items.value : [];
	return [...tests, ...items.map(item => writtenText(item))].flatMap(text => variablesIn(text));
}

/** Any variable could be in a vault, but a switch such as `confirm` is not taken to be. */
function requiredVariable({failure}: Attempt, {task, scope, world}: Evaluation) {
	const {project} = world.program;
	const isLikelyGiven = (name: string) =>
		looksSecret(name) || project.expectedSource(name) !== undefined;
	const name = variablesRequiredBy(task, failure).find(
		each => scope.get(each) === undefined && isLikelyGiven(each) && !isSetByTask(each, project),
	);
	return name === undefined ? undefined : {name, isOfOtherHost: false};
}

/** The scope in which a variable has a value, or nothing if that would be no help. */
function scopeWith({name, isOfOtherHost}: MissingVariable, value: Unknown, scope: VariableScope) {
	const own = scope.get(name);
	if (!isOfOtherHost) {
		return own === undefined ? scope.with([[name, value]]) : undefined;
	}

	// What another host lacks because it has not had its turn is lacking in a real run too, and so
	// is a variable of the play.
	const {project} = scope.viewpoint.world.program;
	const hostvars = scope.get('hostvars');
	const isOfRun = couldBeFact(name) || isSetByTask(name, project);
	const isOfPlay = own !== undefined && !(own instanceof Unknown);
	const assuming = hostvars instanceof Hostvars && hostvars.assuming(name, value);
	return assuming && !isOfRun && !isOfPlay ? scope.with([['hostvars', assuming]]) : undefined;
}

/** An evaluation to run instead, in which a variable that a real run may well have is unknown. */
export function assumeDefined(attempt: Attempt, evaluation: Evaluation): Evaluation | undefined {
	const {task, scope, assumptions} = evaluation;
	if (!attempt.failure) {
		return undefined;
	}

	const missing = missingVariableOf(attempt.failure) ?? requiredVariable(attempt, evaluation);
	const unknown = missing && possibleValueOf(missing.name, scope);
	const revised = unknown && scopeWith(missing, unknown, scope);
	if (!revised) {
		return undefined;
	}

	const {name: variable} = missing;
	const query = {kind: 'keyword', at: task.at, expression: `${variable} is defined`} as const;
	assumptions.settle({...query, variable, unknown, assumed: true}, scope);
	return {...evaluation, scope: revised};
}
