// Every step, play and error leaves the engine through here, so that nothing above it is handed a
// secret, and no view or report has to remember to mask one.
import {cached} from '../../base/cached.js';
import type {Secrets} from '../../secrets/secrets.js';
import {Template, Unknown} from '../../template/values.js';
import type {Json} from '../inputs.js';
import type {Assumption, Failure, Outcome, PlayRun, Step} from '../steps.js';

function maskJson(value: Json, secrets: Secrets): Json {
	if (typeof value === 'string') {
		return secrets.mask(value);
	}

	return Array.isArray(value) ? (value as Json[]).map(item => maskJson(item, secrets)) : value;
}

function maskAssumption(assumption: Assumption, secrets: Secrets): Assumption {
	const {expression, unknown, assumed} = assumption;
	const subject = secrets.mask(unknown.subject);
	return {
		...assumption,
		expression: secrets.mask(expression),
		unknown: subject === unknown.subject ? unknown : new Unknown(unknown.cause, subject),
		assumed: maskJson(assumed, secrets),
	};
}

const holdsText = ({message, items, assumptions, failure}: Outcome) =>
	(message ?? items ?? assumptions ?? failure) !== undefined;

function maskFailure(failure: Failure, secrets: Secrets): Failure {
	if (failure.cause === 'template' && failure.undefinedName) {
		// It may end in a key that was looked up.
		return {...failure, undefinedName: secrets.mask(failure.undefinedName)};
	}

	return 'expression' in failure && failure.expression
		? {...failure, expression: secrets.mask(failure.expression)}
		: failure;
}

function maskOutcome(outcome: Outcome, secrets: Secrets): Outcome {
	const {message, items, assumptions, failure} = outcome;
	return {
		...outcome,
		message: message && secrets.mask(message),
		items: items?.map(item => ({
			status: item.status,
			// An item may be large, and most labels are never shown.
			get label() {
				return secrets.mask(item.label);
			},
		})),
		assumptions: assumptions?.map(assumption => maskAssumption(assumption, secrets)),
		failure: failure && maskFailure(failure, secrets),
	};
}

/** The memo gives one outcome to many steps. Its masked form holds until another secret is found. */
const maskedOutcomes = new WeakMap<Secrets, {count: number; masked: WeakMap<Outcome, Outcome>}>();

function maskedSoFar(secrets: Secrets): WeakMap<Outcome, Outcome> {
	const {count} = secrets;
	if (maskedOutcomes.get(secrets)?.count !== count) {
		maskedOutcomes.set(secrets, {count, masked: new WeakMap()});
	}

	return maskedOutcomes.get(secrets)!.masked;
}

/** Hosts that shared an outcome still do. */
function maskOutcomes(outcomes: readonly Outcome[], secrets: Secrets): readonly Outcome[] {
	if (!outcomes.some(outcome => holdsText(outcome))) {
		return outcomes;
	}

	const masked = maskedSoFar(secrets);
	return outcomes.map(outcome =>
		holdsText(outcome) ? cached(masked, outcome, () => maskOutcome(outcome, secrets)) : outcome,
	);
}

/** A name that is no template is shown as it is written, since faults go by it. */
export const maskStep = (step: Step, secrets: Secrets): Step => ({
	...step,
	name: step.task.name instanceof Template ? secrets.mask(step.name) : step.name,
	outcomes: maskOutcomes(step.outcomes, secrets),
});

export const maskPlay = (run: PlayRun, secrets: Secrets): PlayRun => ({
	...run,
	name: run.play.name instanceof Template ? secrets.mask(run.name) : run.name,
	assumptions: run.assumptions.map(assumption => maskAssumption(assumption, secrets)),
});
