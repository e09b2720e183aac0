import {InputError} from '../base/input-error.js';
import {CannotMend} from '../mends/editing/cannot-mend.js';
import {PlaybookEditor} from '../mends/editing/editor.js';
import type {Mend} from '../mends/mend.js';
import type {Draft} from './draft.js';
import {harmIn, hidesFailure, keyOf, playOf, type Hazard} from './hazards.js';
import {whyNotOwn} from './own-files.js';
import {changeInWork} from './same-work.js';

/** Why a mend is not made, as a clause. One that is disproved is no use by hand either. */
export type Refusal = {readonly reason: string; readonly isDisproved?: true};

/** A mend may join a play's sections, then move a guard into it, and then add its block. */
const mostEdits = 3;

function edited(start: Draft, hazard: Hazard, first: Mend): Draft {
	const did: string[] = [];
	const addedNames: string[] = [];
	let draft = start;
	let mend: Mend | undefined = first;
	while (mend && did.length < mostEdits) {
		const run = draft.runOn(hazard.release);
		run.finish();
		const editor = new PlaybookEditor(run, draft.textOf.bind(draft));
		const edit = mend.edit(editor);
		const {results} = editor;
		const refusal = results.map(({file}) => whyNotOwn(run.project, file)).find(Boolean);
		if (refusal) {
			throw new CannotMend(refusal);
		}

		did.push(edit.did);
		addedNames.push(...editor.addedNames);
		draft = draft.with(results);
		draft.runOn(hazard.release);
		mend =
			edit.isPreparing &&
			harmIn(draft, hazard)?.advice.mends?.find(({name}) => name === first.name);
	}

	const made = {
		name: first.name,
		hazard: keyOf(hazard.finding),
		play: playOf(hazard.finding),
		did,
		catch: first.catch,
		addedNames,
	};
	return draft.with([], made);
}

/** What the draft changes of the work of the run with no fault, as a clause, if anything. */
export function changeInWorkOf(
	original: Draft,
	draft: Draft,
	release?: string,
): string | undefined {
	const addedNames = new Set(draft.mends.flatMap(({addedNames}) => addedNames));
	return changeInWork(original.runOn(release), draft.runOn(release), addedNames);
}

/**
 * The draft with one more mend, if single runs show that it does the same work and is rid of the
 * hazard. Otherwise it gives the reason. Only a sweep can prove it.
 */
export function tryMend(
	original: Draft,
	before: Draft,
	hazard: Hazard,
	mend: Mend,
): Draft | Refusal {
	try {
		const after = edited(before, hazard, mend);
		const change = changeInWorkOf(original, after, hazard.release);
		if (change) {
			return {reason: change};
		}

		if (harmIn(after, hazard)) {
			return {reason: 'the same fault would still do that harm', isDisproved: true};
		}

		return hidesFailure(before, after, hazard)
			? {reason: 'Ansible would exit with 0 after a failure', isDisproved: true}
			: after;
	} catch (error) {
		if (error instanceof CannotMend) {
			return {reason: error.message};
		}

		if (error instanceof InputError) {
			const message = error.message.replace(/\.$/, '');
			return {reason: `Ansible would not read the changed playbook (${message})`};
		}

		throw error;
	}
}
