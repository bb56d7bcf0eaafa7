export const NOTION = {
  SEARCH_NOTION_PAGE:
    'find a page; search our wiki; where is the doc; look for the meeting notes; find the database; ' +
    'do we have a page on it; search my notes; look up the handbook or spec; search the workspace; ' +
    'do we have documentation on it in the wiki; bring up the handbook; ' +
    'look up a policy or guide in our knowledge base; where did I write about it; ' +
    'find pages about a topic',
  FETCH_DATA: 'list all my pages; what databases do I have; show everything in the workspace',
  CREATE_NOTION_PAGE:
    'create a page; write a new doc; start a meeting notes page; add a subpage; save this as a note; ' +
    'write it up in the wiki; make a page under another; document this; jot down notes; ' +
    'save the summary; put this into a new doc; publish a guide to the wiki; draft a brief or spec; ' +
    'add a new page to the knowledge base',
  RETRIEVE_PAGE: 'when was the page last edited; who created the page; get the properties of a page',
  UPDATE_PAGE:
    'rename the page; change the title of the doc; set the page icon; change the cover; ' +
    'update page properties; call the page something else; give the page a new name',
  ARCHIVE_NOTION_PAGE:
    'delete the page; archive an old doc; trash the page; delete a row from the database; ' +
    'remove an entry; restore a deleted page',
  MOVE_PAGE: 'move the page under another; put the doc in a different section; change the parent of a page',
  GET_PAGE_MARKDOWN:
    'read the page; what does the doc say; get the content of a page; summarize the page; ' +
    'open the wiki page; export the page as markdown; show the text of the meeting notes; ' +
    'show what is written on the page; what is in the doc; pull the notes from the page; ' +
    'read a spec, plan or guide; read the document',
  FETCH_BLOCK_CONTENTS: 'list the blocks of a page; what subpages are under the page; get child blocks',
  ADD_MULTIPLE_PAGE_CONTENT:
    'add text to the page; append notes to the doc; add a section to the bottom of the page; ' +
    'add a checklist to the page; write bullet points on an existing page; ' +
    'add action items to the meeting notes; put a paragraph at the end; add a to-do to my page; ' +
    'insert a table or code; continue the notes page with an update; add these links to the doc; ' +
    'add a line to my journal',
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
    'query the database; get my reading list; list everything in my database; ' +
    'how many items are in the database; show my tasks on the board',
  QUERY_DATABASE_WITH_FILTER:
    'find rows where the status is done; filter the database; which tasks in the database are overdue; ' +
    'show entries that match a value; look up a record in the table; ' +
    'what is due this week on my todo list; search the database for an entry',
  INSERT_ROW_DATABASE:
    'add a row to the database; add an entry to the table; log it in the tracker; ' +
    'add a task to my tasks database; create a new record; add a book to my reading list; ' +
    'put a new item in the database; track a new customer or expense; save an article to my list; ' +
    'add a card to the board; add a contact to the crm',
  FETCH_ROW: 'get one row; show the values of an entry',
  UPDATE_ROW_DATABASE:
    'update the row; set the status of an entry to done; change a value in the database; ' +
    'mark the task as complete in the tracker; change the due date of a record; ' +
    'move the card to another status; edit a field of the entry',
  CREATE_COMMENT: 'comment on the page; leave feedback on the doc',
  FETCH_COMMENTS:
    'read the comments on the page; what feedback is on the doc; see the comments that people left',
  SEND_FILE_UPLOAD: 'upload a file to the page; attach a pdf to the doc',
  GET_ABOUT_ME: 'who am I; which workspace is connected',
  LIST_USERS: 'who is in our workspace; list members; who are the users here',
};
