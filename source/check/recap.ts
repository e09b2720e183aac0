import {printable} from '../base/printable.js';
import {explainWithoutStep} from '../explain/decisions.js';
import {count, hostsDo, joinSentences, listHosts, listNames} from '../explain/words.js';
import {assumptionsAt} from '../timeline/assumptions.js';
import type {Moment} from '../timeline/moment.js';
import {placeIn} from '../timeline/step-counts.js';
import type {Timeline} from '../timeline/timeline.js';
import type {RecapLine} from './finding-rule.js';
import {findingRules} from './findings/index.js';

/** Healthy hosts that a stop rule counted as failed, and that a later play therefore left out. */
function droppedHosts(end: Moment): RecapLine[] {
	const {events, steps} = end.timeline;
	const last = steps.at(-1)?.batch.play;
	const counted = events.decisions
		.filter(({decision}) => decision.rule === 'fatal' || decision.rule === 'budget')
		.flatMap(({step, decision}) => (step.batch.play === last ? [] : decision.hosts))
		.filter(host => placeIn(last!.hosts, host) >= 0);
	if (counted.length === 0) {
		return [];
	}

	const ran = new Set(steps.flatMap(step => (step.batch.play === last ? step.hosts : [])));
	const hosts = [...new Set(counted)].filter(
		host => !ran.has(host) && end.stateOf(host) === 'in-service',
	);
	const them = hosts.length === 1 ? 'it' : 'them';
	const text = `${listHosts(hosts)} failed nothing, but Ansible left ${them} out of later plays.`;
	return hosts.length > 0 ? [{kind: 'dropped', hosts, text}] : [];
}

/** The hosts that an earlier run left out, and that this one leaves aside, as with a --limit. */
function stillOut(end: Moment): RecapLine[] {
	const inherited = new Set(end.timeline.inherited.flatMap(({host}) => host ?? []));
	const hosts = [...inherited].filter(host => !end.isInFleet(host) && !end.isServing(host));
	const text = `${hostsDo(hosts, 'is', 'are')} still out of service, as before this run.`;
	return hosts.length > 0 ? [{kind: 'still-out', hosts, text}] : [];
}

function partlyUpdated(end: Moment): RecapLine[] {
	const hosts = end.hostsIn('in-service').filter(host => end.progressOf(host) === 'partial');
	const changed = hosts.filter(host => end.isChanged(host));
	const unchanged = hosts.filter(host => !end.isChanged(host));
	return [
		{hosts: changed, text: `${hostsDo(changed, 'serves', 'serve')} with only part of the rollout.`},
		{
			hosts: unchanged,
			text: `${hostsDo(unchanged, 'was', 'were')} not updated: the rollout ended before any change.`,
		},
	].flatMap(line => (line.hosts.length > 0 ? [{kind: 'partial', ...line}] : []));
}

function unstartedPlays({source, plays, ending}: Timeline): RecapLine[] {
	const next = (source.plays.at(-1)?.index ?? -1) + 1;
	const names = ending!.stop ? plays.slice(next).map(({name}) => name) : [];
	const text = `The ${names.length === 1 ? 'play' : 'plays'} ${listNames(names)} never started.`;
	return names.length > 0 ? [{kind: 'play-not-started', hosts: [], text}] : [];
}

function playsWithNoHosts(end: Moment): RecapLine[] {
	const {source, events} = end.timeline;
	const decisions = [...source.opening, ...events.decisions.map(({decision}) => decision)];
	const empty = decisions.filter(decision => decision.rule === 'no-hosts');
	const patterns = listNames([...new Set(empty.map(({pattern}) => pattern))]);
	const texts =
		empty.length > 2
			? [`${count(empty.length, 'play')} are skipped for want of hosts: those on ${patterns}.`]
			: empty.map(decision => explainWithoutStep(decision));
	const guess = assumptionsAt(end).find(({assumption}) => assumption.kind === 'group');
	const doubt =
		guess &&
		`That may be for want of ${guess.assumption.unknown.subject}, ` +
			`which ${guess.at} builds a group from.`;
	return texts.map(text => ({kind: 'no-hosts', hosts: [], text: joinSentences([text, doubt])}));
}

/** What is true at the end of a run that Ansible's recap does not say, worst first. */
export function whatRecapHides(timeline: Timeline): RecapLine[] {
	const end = timeline.at(Infinity);
	const ofFindings = findingRules.flatMap(rule => rule.recap?.(end) ?? []);
	// Hosts that were never reached are as they were, which is milder than half updated.
	const isMild = ({kind}: RecapLine) => kind === 'unreached';
	return [
		...ofFindings.filter(line => !isMild(line)),
		...stillOut(end),
		...droppedHosts(end),
		...partlyUpdated(end),
		...ofFindings.filter(line => isMild(line)),
		...unstartedPlays(timeline),
		...playsWithNoHosts(end),
	].map(line => ({...line, text: printable(line.text)}));
}
