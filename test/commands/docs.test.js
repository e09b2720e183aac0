import {existsSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {describe, expect, test} from 'vitest';
import {capture} from '../../source/commands/capture.js';
import {commands, defaultCommand} from '../../source/commands/commands.js';
import {generalFlags} from '../../source/commands/arguments/flags.js';
import {inShell, temporaryProject} from '../helpers/cli.js';

/** The project that the examples speak of. */
const files = {
	'hosts.ini': '[web]\nweb[1:6]\n\n[lb]\nlb1\n',
	'site.yml': `- name: Rollout
  hosts: web
  serial: 2
  any_errors_fatal: true
  tasks:
    - {name: Drain from the load balancer, command: step, delegate_to: lb1}
    - {name: Call the edge API, command: step}
    - {name: Stop the log shipper, command: step}
    - {name: Deploy, command: step}
    - {name: Health check, command: step}
    - import_role: {name: edge, tasks_from: up}
    - {name: Return to service, command: step, delegate_to: lb1}
`,
	'run.log': `PLAY [Rollout] ***
TASK [Gathering Facts] ***
ok: [web1]
ok: [web2]
TASK [Drain from the load balancer] ***
changed: [web1 -> lb1]
changed: [web2 -> lb1]
TASK [Call the edge API] ***
changed: [web1]
fatal: [web2]: FAILED! => {"msg": "timed out"}
NO MORE HOSTS LEFT ***
PLAY RECAP ***
web1 : ok=3 changed=2 unreachable=0 failed=0 skipped=0 rescued=0 ignored=0
web2 : ok=2 changed=1 unreachable=0 failed=1 skipped=0 rescued=0 ignored=0
`,
	'roles/edge/tasks/up.yml': '---\n\n- {name: Call the edge API again, command: step}\n',
};

const pages = [
	'readme.md',
	'changelog.md',
	...readdirSync('docs')
		.filter(name => name.endsWith('.md'))
		.map(name => `docs/${name}`),
];
const read = page => readFileSync(page, 'utf8');
const fences = /^```(\w*)\n(.*?)^```/gms;
const proseOf = page => read(page).replaceAll(fences, '');
const commandsIn = page =>
	[...read(page).matchAll(fences)]
		.filter(([, language]) => language === 'sh')
		.flatMap(block => block[2].match(/^rollscope\b(?:.*\\\n)*.*/gm) ?? []);

/** Many examples end in a failed host or a finding, so it is the lack of an error or a warning that shows them to work. */
function expectToWork(lines) {
	const folder = temporaryProject(files);
	for (const line of lines) {
		const {exitCode, stdout, stderr} = inShell(line, folder);
		expect(stderr, line).not.toMatch(/^(?:error|warning|bash):/im);
		expect(exitCode, line).toBeOneOf([0, 1, 2, 4]);
		expect(stdout, line).not.toMatch(/never fired|is out of date|is missing/i);
	}
}

describe('the examples work', {timeout: 300_000}, () => {
	// That page builds up a file of its own, which test/scenario/docs.test.js follows.
	test.each(
		pages.filter(page => commandsIn(page).length > 0 && page !== 'docs/writing-a-lesson.md'),
	)('in %s', page => {
		expectToWork(commandsIn(page));
	});

	test.each([[[]], ...[...commands.keys()].map(name => [[name]])])(
		'that the help for %j leads with',
		async words => {
			const {stdout} = await capture([...words, '--help'], {folder: '/project'});
			const examples = /^.*\n\nExamples\n([^]*?)\nUsage\n/
				.exec(stdout)[1]
				.match(/(?<=^ {2})rollscope.*/gm);
			// The main help repeats an example of each command.
			expectToWork(examples.filter(line => words.length > 0 || !commands.has(line.split(' ')[1])));
		},
	);
});

describe.each(pages)('%s', page => {
	const anchorsOf = file =>
		proseOf(file)
			.match(/(?<=^#+ ).*/gm)
			.map(heading =>
				heading
					.toLowerCase()
					.replaceAll(/[^\w -]/g, '')
					.replaceAll(' ', '-'),
			);

	test('has links that resolve', () => {
		const links = [
			...proseOf(page)
				.replaceAll(/`.*?`/g, '')
				.matchAll(/]\((?!https?:)(.*?)\)/g),
		].map(match => match[1]);
		expect(
			links.filter(link => {
				const [name, anchor] = link.split('#');
				const file = name ? path.join(path.dirname(page), name) : page;
				return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
			}),
		).toEqual([]);
	});

	test('names only scripts that exist', () => {
		const {scripts} = JSON.parse(read('package.json'));
		expect(
			(read(page).match(/(?<=npm run (?:-s )?)\w[\w-]*/g) ?? []).filter(name => !(name in scripts)),
		).toEqual([]);
	});
});

test('the docs name every flag that the help lists', () => {
	const groups = [
		generalFlags,
		...[defaultCommand, ...commands.values()].flatMap(({flags}) => flags),
	];
	const listed = groups.flatMap(({flags}) => Object.entries(flags)).filter(([, {help}]) => help);
	const words = new Set(pages.flatMap(page => read(page).match(/(?<![\w-])--?[\w-]+/g)));
	expect(
		listed
			.filter(([name, {short}]) => !words.has(`--${name}`) && !words.has(`-${short}`))
			.map(([name]) => name),
	).toEqual([]);
});
