export const NOTION = {
  SEARCH_NOTION_PAGE:
    'find a page; search our wiki; where is the doc; look for the meeting notes; find the database; ' +
    'do we have a page on it; search my notes; look up the handbook or spec; search the workspace',
  FETCH_DATA: 'list all my pages; what databases do I have; show everything in the workspace',
  CREATE_NOTION_PAGE:
    'create a page; write a new doc; start a meeting notes page; add a subpage; save this as a note; ' +
    'write it up in the wiki; make a page under another; document this; jot down notes; ' +
    'save the summary',
  RETRIEVE_PAGE: 'when was the page last edited; who created the page; get the properties of a page',
  UPDATE_PAGE:
    'rename the page; change the title of the doc; set the page icon; change the cover; ' +
    'update page properties',
  ARCHIVE_NOTION_PAGE:
    'delete the page; archive an old doc; trash the page; delete a row from the database; ' +
    'remove an entry; restore a deleted page',
  MOVE_PAGE: 'move the page under another; put the doc in a different section; change the parent of a page',
  GET_PAGE_MARKDOWN:
    'read the page; what does the doc say; get the content of a page; summarize the page; ' +
    'open the wiki page; export the page as markdown; show the text of the meeting notes',
  FETCH_BLOCK_CONTENTS: 'list the blocks of a page; what subpages are under the page; get child blocks',
  ADD_MULTIPLE_PAGE_CONTENT:
    'add text to the page; append notes to the doc; add a section to the bottom of the page; ' +
    'add a checklist to the page; write bullet points on an existing page; ' +
    'add action items to the meeting notes; put a paragraph at the end; add a to-do to my page; ' +
    'insert a table or code',
  UPDATE_BLOCK:
    'edit a paragraph on the page; check off a to-do; change the heading; fix a typo in the doc; ' +
    'tick the checkbox',
  DELETE_BLOCK: 'remove a paragraph from the page; delete a section of the doc',
  REPLACE_PAGE_CONTENT:
    'rewrite the page; overwrite the doc with a new version; replace everything on the page; ' +
    'update the content of the page',
  FETCH_DATABASE:
    'what columns does the database have; get the schema of the database; ' +
    'show the properties of the table',
  CREATE_DATABASE: 'create a database; make a new table with columns; set up a tracker',
  UPDATE_SCHEMA_DATABASE:
    'add a column to the database; add a new property to the table; rename a field; remove a column; ' +
    'add a select option',
  QUERY_DATABASE:
    'list the rows of the database; show all entries in the table; what is in the tracker; ' +
    'query the database; get my reading list',
  QUERY_DATABASE_WITH_FILTER:
    'find rows where the status is done; filter the database; which tasks in the database are overdue; ' +
    'show entries that match a value; look up a record in the table',
  INSERT_ROW_DATABASE:
    'add a row to the database; add an entry to the table; log it in the tracker; ' +
    'add a task to my tasks database; create a new record; add a book to my reading list; ' +
    'put a new item in the database',
  FETCH_ROW: 'get one row; show the values of an entry',
  UPDATE_ROW_DATABASE:
    'update the row; set the status of an entry to done; change a value in the database; ' +
    'mark the task as complete in the tracker; change the due date of a record',
  CREATE_COMMENT: 'comment on the page; leave feedback on the doc',
  FETCH_COMMENTS: 'read the comments on the page; what feedback is on the doc',
  SEND_FILE_UPLOAD: 'upload a file to the page; attach a pdf to the doc',
  GET_ABOUT_ME: 'who am I; which workspace is connected',
  LIST_USERS: 'who is in our workspace; list members',
};
