import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {MemoryFileSystem} from '../../source/base/memory-file-system.js';
import {capture} from '../../source/commands/capture.js';
import {fatalRollout} from '../helpers/screen.js';

const lesson = readFileSync('test/scenario/fixtures/written-in-format-1.yml', 'utf8');
const machine = {
	fileSystem: new MemoryFileSystem([
		...Object.entries(fatalRollout).map(([name, text]) => [`/shop/${name}`, text]),
		['/home/me/.ansible/roles/app/tasks/main.yml', '- name: From the home folder\n  ping:\n'],
		['/shop/roles.yml', '- hosts: web\n  roles: [app]\n'],
		['/lessons/first.yml', lesson],
	]),
	homeFolder: '/home/me',
	lessonsFolder: '/lessons',
};
const rollscope = line => capture(line.split(' '), {folder: '/shop', machine});

test.each([
	['run roles.yml -i hosts.ini --list-tasks', 'From the home folder'],
	['check site.yml -i hosts.ini --json', '"findings"'],
	['lessons', 'first'],
])('a machine that is all in memory serves "%s"', async (line, expected) => {
	const {stdout} = await rollscope(line);
	expect(stdout).toContain(expected);
});
