import type {CommandContext} from './context.js';
import {
	checkFlags,
	expectFlags,
	fixFlags,
	handoutFlags,
	jsonFlags,
	lessonFlags,
	routeFlags,
	recordFlags,
	replayFlags,
	screenFlags,
	setupFlags,
	type FlagGroup,
} from './arguments/flags.js';
import type {Arguments} from './arguments/parse-arguments.js';

export type Command = {
	readonly usage: string;
	readonly summary: string;
	readonly examples: ReadonlyArray<readonly [about: string, line: string]>;
	readonly flags: readonly FlagGroup[];
	/** Imports the command's file, so that none pays for another's libraries. */
	load(): Promise<{default: (args: Arguments, context: CommandContext) => Promise<number>}>;
};

/** What `rollscope` does when its first word is no command. */
export const defaultCommand: Command = {
	usage: 'PLAYBOOK...|SCENARIO|FOLDER [flags]',
	summary: 'step through a run; without a terminal, as run',
	examples: [
		['Choose a lesson, or a fleet to play with', ''],
		['Take one lesson', 'any-errors-fatal'],
		['Step through a playbook, and break it with keys', 'site.yml -i hosts.ini'],
		['With no inventory', 'site.yml --hosts 12 --set serial=3'],
	],
	flags: [screenFlags, lessonFlags, jsonFlags, ...setupFlags],
	load: async () => import('./open/open.js'),
};

export const commands = new Map<string, Command>([
	[
		'run',
		{
			usage: 'run PLAYBOOK...|SCENARIO [flags]',
			summary: 'print the whole run, and exit as Ansible would',
			examples: [
				[
					'See who is stranded when a health check fails',
					"run site.yml -i hosts.ini --fail 'web3@Health check'",
				],
				[
					'Lose the load balancer midway, as JSON',
					"run site.yml -i hosts.ini --unreachable 'lb1@Deploy' --json",
				],
				['Test that a scenario still ends as it expects', 'run any-errors-fatal --expect'],
			],
			flags: [jsonFlags, expectFlags, ...setupFlags, screenFlags],
			load: async () => import('./run/run.js'),
		},
	],
	[
		'check',
		{
			usage: 'check PLAYBOOK|SCENARIO [flags]',
			summary: 'try every fault, and say where hosts are stranded',
			examples: [
				['Fail each task and lose each host, at every step', 'check site.yml -i hosts.ini'],
				[
					'Judge partial runs too, and keep three quarters serving',
					'check site.yml -i hosts.ini --slices --min-serving 75%',
				],
			],
			flags: [checkFlags, ...setupFlags],
			load: async () => import('./check/check.js'),
		},
	],
	[
		'replay',
		{
			usage: 'replay LOG|- [PLAYBOOK] [flags]',
			summary: 'show a real run from its log, and plan the recovery',
			examples: [
				['See who a run left out of service', 'replay run.log'],
				['Ask why, and what is safe to run next', 'replay run.log site.yml -i hosts.ini'],
			],
			flags: [replayFlags, jsonFlags, screenFlags, ...setupFlags],
			load: async () => import('./replay/replay.js'),
		},
	],
	[
		'fix',
		{
			usage: 'fix PLAYBOOK|SCENARIO [flags]',
			summary: 'write the change that makes a rollout safe, and prove it',
			examples: [
				['Print the diff that mends what check finds', 'fix site.yml -i hosts.ini'],
				['Apply it', 'fix site.yml -i hosts.ini --write'],
			],
			flags: [fixFlags, ...setupFlags],
			load: async () => import('./fix/fix.js'),
		},
	],
	[
		'record',
		{
			usage: 'record PLAYBOOK|SCENARIO -o FILE',
			summary: 'make a screencast, a still or a web page',
			examples: [
				['Record a lesson', 'record any-errors-fatal -o demo.gif'],
				['Put the whole course on one web page', 'record --course -o course.html'],
				[
					'Record a failure, and a picture of how it ends',
					"record site.yml -i hosts.ini --fail 'web3@Health check' -o run.svg -o end.png",
				],
			],
			flags: [recordFlags, ...setupFlags],
			load: async () => import('./record/choose-what-to-film.js'),
		},
	],
	[
		'lessons',
		{
			usage: 'lessons [FOLDER] [--json]',
			summary: 'list the lessons, or the scenarios in a folder',
			examples: [
				['List the lessons and challenges', 'lessons'],
				['Plan a class of an hour and a half', 'lessons --route 90-minutes'],
			],
			flags: [routeFlags, jsonFlags],
			load: async () => import('./lessons/lessons.js'),
		},
	],
	[
		'handout',
		{
			usage: 'handout SCENARIO|--route NAME',
			summary: "make a student's copy and an answer key",
			examples: [
				['Both copies of a lesson, with pictures', 'handout any-errors-fatal -o handouts/'],
				['The questions of a route, as text', 'handout --route 30-minutes --student'],
			],
			flags: [handoutFlags],
			load: async () => import('./handout/handout.js'),
		},
	],
]);
