import {stringify} from 'yaml';
import {openTimeline} from '../../source/timeline/timeline.js';
import {setupFlags} from '../../source/commands/arguments/flags.js';
import {parseArguments} from '../../source/commands/arguments/parse-arguments.js';
import {readSetup} from '../../source/commands/arguments/read-setup.js';
import {machine} from './machine.js';

export const task = (name, more = {}) => ({name, command: 'step', ...more});
export const drain = task('Drain from the load balancer', {delegate_to: 'lb1'});
export const deploy = task('Deploy');
export const check = task('Health check');
export const giveBack = task('Return to service', {delegate_to: 'lb1'});

export const play = (keywords = {}, tasks = [drain, deploy, check, giveBack]) => ({
	name: 'Rollout',
	hosts: 'web',
	gather_facts: false,
	...keywords,
	tasks,
});
export const rollout = (keywords, tasks) => play({serial: 2, ...keywords}, tasks);

export const toYaml = value => stringify(value, {aliasDuplicateObjects: false, lineWidth: 0});
export const filesOf = (plays, more = {}) => ({
	'site.yml': toYaml([plays].flat()),
	'hosts.ini': '[web]\nh[01:06]\n[lb]\nlb1\n',
	...more,
});

export const setupOf = async (argv, files) =>
	readSetup(parseArguments(argv, setupFlags), {machine, folder: '/project', files});

/** The timeline of these plays on h01 to h06, as the flags set it up. */
export const open = async (plays, flags = [], files = {}) =>
	openTimeline(await setupOf(['site.yml', '-i', 'hosts.ini', ...flags], filesOf(plays, files)));

export const hostOf = (timeline, name) => timeline.project.inventory.host(name);

const letters = {
	unreachable: '?',
	failed: 'x',
	stranded: '!',
	drained: 'o',
	'in-service': '#',
	pending: '.',
};

/** The fleet as the ASCII grid would draw it. */
export const gridAt = (timeline, position = Infinity) =>
	timeline.fleet.map(host => letters[timeline.at(position).stateOf(host)]).join('');

/** The grid at every position. */
export const film = timeline =>
	Array.from({length: timeline.finish() + 1}, (_, position) => gridAt(timeline, position));
