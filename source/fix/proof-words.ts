// The proof in sentences, for the command and the screen alike.
import {formatPosition} from '../base/position.js';
import {seriesOf} from '../base/releases/release.js';
import type {Check} from '../check/check.js';
import type {Finding} from '../check/finding.js';
import {count, joinSentences, listNames} from '../explain/words.js';
import type {Draft} from './draft.js';
import {olderRelease, type Fix} from './fix.js';
import {describePrice} from './price.js';

export const describeFinding = ({kind, title, lines}: Finding): string =>
	`${kind}: ${title} (${formatPosition(lines[0]!.at)})`;

const releaseOf = ({healthy}: Check) => seriesOf(healthy.project.release.version);

/** What was tried, and what it showed. */
export function describeProof({proof: {after, onOlder}, before}: Fix): string[] {
	const sweeps = [after, ...(onOlder ? [onOlder] : [])]
		.map(check => `${count(check.faultsTried, 'fault')} on Ansible ${releaseOf(check)}`)
		.join(', and ');
	const isOlderUntried = !onOlder && before.healthy.project.releaseOrigin.kind === 'default';
	return [
		joinSentences([
			`The changed playbook was tried with ${sweeps}.`,
			isOlderUntried && `The playbook does not run on ${olderRelease}, so that was not tried.`,
		]),
		'No new finding fails the build. With no fault, each host runs the same tasks in the same ' +
			'order, and the same handlers.',
	];
}

function describeSharedFiles({changes, original}: Draft): string[] {
	const roles = original.project
		.allTasks()
		.flatMap(({role, at}) => (role && changes.has(at.file.path) ? role.name : []));
	const names = listNames([...new Set(roles)]);
	return roles.length > 0 ? [`Any other playbook that uses ${names} changes too, untried.`] : [];
}

export const describeCost = ({proof: {draft, after}, before}: Fix): string[] => [
	...describePrice(before.healthy, after.healthy),
	...new Set(draft.mends.map(mend => mend.catch)),
	...describeSharedFiles(draft),
];

/** Why a finding is still there, and what to do about it by hand. */
export function explainUnmended(fix: Fix, finding: Finding): string {
	const {mends = []} = finding;
	const byHand = `By hand: ${finding.fix}`;
	if (mends.length === 0) {
		return `Its fix changes what the playbook does, which only you can judge. ${byHand}`;
	}

	const tried = mends.flatMap(mend => {
		const refusal = fix.refusalOf(finding, mend);
		return refusal ? [`Tried "${mend.name}", but ${refusal.reason}.`] : [];
	});
	const advised = mends.find(mend => mend.fix === finding.fix);
	const isAdviceDisproved = advised && fix.refusalOf(finding, advised)?.isDisproved;
	return joinSentences([
		...(tried.length > 0 ? tried : [`No mend was tried: ${fix.whyUntried(finding)}.`]),
		!isAdviceDisproved && byHand,
	]);
}

/** The lines that the user has named by number, and where they stand after the change. */
export function movedReferences({proof: {draft}, before}: Fix): string[] {
	const {answers, faults, pairs} = before.healthy.setup;
	const references = [
		...answers.map(answer =>
			answer.kind === 'assumption' ? answer.at : 'task' in answer && answer.task,
		),
		...faults.map(({task}) => task),
		...Object.values(pairs).flat(),
	].filter(reference => typeof reference === 'string');
	return [...new Set(references)]
		.filter(reference => draft.follow(reference) !== reference)
		.map(reference => `${reference} becomes ${draft.follow(reference)}.`);
}
